/* SPDX-License-Identifier: MIT */
#include "link/compare.h"

#include <string.h>

#include "base/sorted.h"
#include "base/text.h"
#include "link/markers.h"

/* A label at the edge of a section may be given to its neighbour, so only sized symbols tell. */
static bool symbols_agree(const struct outline_symbol *plain, const struct outline_symbol *ordered,
			  GError **error)
{
	if (plain->size != ordered->size || plain->type != ordered->type ||
	    plain->binding != ordered->binding || !*plain->section != !*ordered->section)
		return fail(error, "the size or kind of %s would change", plain->name);
	if (!plain->size || !*plain->section)
		return true;
	if (plain->section != ordered->section)
		return fail(error, "%s would move from section %s to %s", plain->name,
			    plain->section, ordered->section);
	return plain->is_in_text || plain->offset == ordered->offset ||
	       fail(error, "%s would move within section %s", plain->name, plain->section);
}

static bool tables_agree(const GArray *plain, const GArray *ordered, const char *what,
			 GError **error)
{
	const guint common = MIN(plain->len, ordered->len);
	guint i = 0;

	for (; i < common && outline_symbol(plain, i)->key == outline_symbol(ordered, i)->key; i++)
		if (!symbols_agree(outline_symbol(plain, i), outline_symbol(ordered, i), error))
			return false;
	if (i < common ? outline_symbol(plain, i)->key < outline_symbol(ordered, i)->key :
			 i < plain->len)
		return fail(error, "the %s %s would be lost", what, outline_symbol(plain, i)->name);
	return i == ordered->len ||
	       fail(error, "the %s %s would be added", what, outline_symbol(ordered, i)->name);
}

static bool calls_agree(const GArray *plain, const GArray *ordered, bool with_entry, GError **error)
{
	if (plain->len != ordered->len)
		return fail(error, "the number of initialisers would change");
	for (guint i = !with_entry; i < plain->len; i++) {
		const struct outline_symbol *before =
			g_array_index(plain, struct outline_call, i).symbol;
		const struct outline_symbol *after =
			g_array_index(ordered, struct outline_call, i).symbol;

		if ((before ? before->key : 0) != (after ? after->key : 0))
			return fail(error, "%s would run in place of %s, %s",
				    after ? after->name : "other code",
				    before ? before->name : "unnamed code",
				    i ? "among the initialisers and finalisers" :
					"as the entry point");
	}
	return true;
}

static bool is_function(const struct outline_symbol *symbol)
{
	return symbol->is_code && (symbol->type == STT_FUNC || symbol->type == STT_GNU_IFUNC);
}

static guint count_bodies(const GArray *symbols)
{
	g_autoptr(GHashTable) addresses = g_hash_table_new(NULL, NULL);

	for (guint i = 0; i < symbols->len; i++)
		if (is_function(outline_symbol(symbols, i)) && outline_symbol(symbols, i)->size)
			g_hash_table_add(addresses,
					 GSIZE_TO_POINTER(outline_symbol(symbols, i)->address));
	return g_hash_table_size(addresses);
}

static bool zones_agree(const GArray *plain, const GArray *ordered, const GArray *markers,
			GError **error)
{
	g_autoptr(GArray) moved = g_array_new(false, false, sizeof(uint64_t));

	for (guint i = 0; i < markers->len; i++) {
		const struct map_label *marker = marker_at(markers, i);
		uint64_t address = outline_symbol(ordered, marker->number)->address;

		if (i && address < g_array_index(moved, uint64_t, i - 1) &&
		    marker->address != marker_at(markers, i - 1)->address)
			return fail(error, "the label %s would no longer come before the label %s",
				    marker_at(markers, i - 1)->name, marker->name);
		address = MAX(address, i ? g_array_index(moved, uint64_t, i - 1) : 0);
		g_array_append_val(moved, address);
	}
	for (guint i = 0; markers->len && i < plain->len; i++) {
		const struct outline_symbol *symbol = outline_symbol(plain, i);
		guint before = COUNT_UP_TO(markers, struct map_label, symbol->address);
		guint after = COUNT_UP_TO(moved, uint64_t, outline_symbol(ordered, i)->address);

		if (symbol->is_in_text && is_function(symbol) && before != after)
			return fail(error, "%s would no longer lie %s the label %s", symbol->name,
				    before > after ? "after" : "before",
				    marker_at(markers, MIN(before, after))->name);
	}
	return true;
}

bool outlines_agree(const struct outline *plain, const struct outline *ordered,
		    const GArray *markers, GError **error)
{
	if (!g_string_equal(plain->libraries, ordered->libraries))
		return fail(error, "its libraries would change from \"%s\" to \"%s\"",
			    plain->libraries->str, ordered->libraries->str);
	if (!tables_agree(plain->dynamic_symbols, ordered->dynamic_symbols, "dynamic symbol",
			  error) ||
	    !tables_agree(plain->symbols, ordered->symbols, "symbol", error) ||
	    !calls_agree(plain->calls, ordered->calls, plain->has_own_entry, error))
		return false;
	if (count_bodies(plain->symbols) != count_bodies(ordered->symbols))
		return fail(error, "other functions would be folded into one");
	return zones_agree(plain->symbols, ordered->symbols, markers, error);
}
