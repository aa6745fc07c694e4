/* SPDX-License-Identifier: MIT */
#include "output/export/relinking-source.h"

#include <string.h>

#include "elf/relocations.h"

/* For each function of the release: its namesake in the profile, or else the first that needs it.
 */
static const struct function **recorded_by_release(const struct fit *fit)
{
	const struct function **chosen =
		g_new0(const struct function *, fit->release->functions->len);

	for (guint i = 0; i < fit->carriers->len; i++) {
		struct carrier carrier = g_array_index(fit->carriers, struct carrier, i);
		const struct function *function =
			recorded_at(&fit->recorded_functions, carrier.recorded)->function;

		if (!chosen[carrier.unit] ||
		    !strcmp(function->name.symbol,
			    release_function(fit->release, carrier.unit)->symbol))
			chosen[carrier.unit] = function;
	}
	return chosen;
}

static void add_code(struct relinking *relinking, const struct fit_units *units,
		     const GArray *sequence)
{
	const struct release *release = units->fit->release;
	g_autofree const struct function **recorded = recorded_by_release(units->fit);
	g_auto(Places) after = { 0 };

	places_in_order(&after, units, sequence, true);
	for (guint i = 0; i < after.fixed_code->len; i++) {
		struct extent before =
			g_array_index(release->sections.fixed_code, struct extent, i);
		struct moved_code code = {
			NULL,
			NONE,
			before.size,
			{ before.address,
			  g_array_index(after.fixed_code, struct extent, i).address },
			NULL
		};

		g_array_append_val(relinking->code, code);
	}
	for (uint32_t i = 0; i < release->functions->len; i++) {
		const struct release_function *function = release_function(release, i);
		struct moved_code code = { function->symbol,
					   units->bit_of[i],
					   function->size,
					   { function->address, after.addresses[i] },
					   recorded[i] };

		if (fit_needs(units->fit, i))
			g_array_append_val(relinking->code, code);
	}
}

static void cover(GArray *spans, uint64_t address, uint64_t size)
{
	struct extent span = { NONE, address, MAX(size, 1) };

	g_array_append_val(spans, span);
}

static int compare_spans(const void *a, const void *b)
{
	return COMPARE(((const struct extent *)a)->address, ((const struct extent *)b)->address);
}

static void add_pages(struct relinking *relinking, const struct release *release)
{
	g_autoptr(GArray) spans = g_array_new(false, false, sizeof(struct extent));
	struct code_page page = { 0 };

	for (uint32_t i = 0; i < release->functions->len; i++)
		cover(spans, release_function(release, i)->address,
		      release_function(release, i)->size);
	for (guint i = 0; i < relinking->code->len; i++) {
		const struct moved_code *code =
			&g_array_index(relinking->code, struct moved_code, i);

		cover(spans, code->address[BEFORE], code->size);
		cover(spans, code->address[AFTER], code->size);
	}
	g_array_sort(spans, compare_spans);
	for (guint i = 0; i < spans->len; i++) {
		const struct extent *span = &g_array_index(spans, struct extent, i);

		for (page.number = MAX(page.number, span->address / PAGE_BYTES);
		     page.number <= (span->address + span->size - 1) / PAGE_BYTES; page.number++)
			g_array_append_val(relinking->pages, page);
	}
}

static void add_sizes(struct relinking *relinking, const struct release *release)
{
	g_autoptr(ElfFile) file = elf_file_open(release->path, NULL);

	if (!file)
		return;
	relinking->sizes = image_sizes_read(file);
	relinking->packing_saves = relocations_packing_saves(file);
}

static void add_recorded(struct relinking *relinking, const struct fit_units *units)
{
	static const char *const words[] = { [FATE_MISSING] = "missing",
					     [FATE_PRESUMED_INLINED] = "presumed inlined",
					     [FATE_INLINED] = "inlined",
					     [FATE_OWN_CODE] = "own code" };
	const struct fit *fit = units->fit;

	for (guint i = 0; i < fit->profile->functions->len; i++) {
		uint32_t recorded = fit->recorded_functions.of_function[i];

		if (recorded != NONE &&
		    (fit->fates[recorded] != FATE_MISSING ||
		     !recorded_at(&fit->recorded_functions, recorded)->borrowed))
			relinking->fates[i] = words[fit->fates[recorded]];
	}
}

static char *measure_command(const char *binary)
{
	/* A bare name would be looked for in PATH. */
	g_autofree char *path = g_strconcat(strchr(binary, '/') ? "" : "./", binary, NULL);
	GString *command = g_string_new("hotorder measure");

	text_append_option(command, "--baseline", path);
	return g_string_free(g_string_append(command, " -- ./relinked ARGUMENT..."), false);
}

static void add_commands(GPtrArray *commands, const struct relinking_source *source)
{
	g_autoptr(GString) shared = g_string_new(NULL), own = g_string_new(NULL);

	text_append_options(shared, "-i", source->inputs);
	text_append_options(shared, "--symbols", source->symbols);
	text_append_options(shared, "--module", source->options->modules);
	if (source->options->only_modules)
		g_string_append(shared, " --only-modules");
	text_append_option(own, "--binary", source->options->binary);
	text_append_option(own, "--link-map", source->options->link_map);
	if (source->strategy != strategy_find(NULL, NULL))
		text_append_option(own, "--strategy", source->strategy->name);
	g_ptr_array_add(commands,
			g_strdup_printf("hotorder order%s%s -o order.ld", shared->str, own->str));
	g_ptr_array_add(commands, g_strdup("cc OBJECT... -o relinked -Wl,-T,order.ld"));
	g_ptr_array_add(commands, g_strdup_printf("hotorder verify%s relinked", shared->str));
	g_ptr_array_add(commands, measure_command(source->options->binary));
}

static struct footprint forecast(const struct relinking_source *source)
{
	g_auto(Arrangement) arrangement = { 0 };
	struct footprint unseen = { 0, 0 };

	arrangement_make(&arrangement, source->units->fit, source->strategy, TELL_BY_FILE);
	arrangement_forecast(&arrangement, &unseen);
	return unseen;
}

struct relinking *relinking_new(const struct relinking_source *source)
{
	const struct fit_units *units = source->units;
	const struct fit *fit = units->fit;
	g_autoptr(GArray) sequence = strategy_order(source->strategy, units->workload);
	struct relinking *relinking = g_new(struct relinking, 1);

	*relinking = (struct relinking){
		.binary = fit->release->name,
		.strategy = source->strategy->name,
		.commands = g_ptr_array_new_with_free_func(g_free),
		.notes = fitting_describe(source->fitting),
		.warnings = fitting_warnings(source->fitting),
		.run_count = units->workload->runs->len,
		.footprints = { fit_units_predict(units, NULL, false),
				fit_units_predict(units, sequence, true) },
		.unseen = forecast(source),
		.code = g_array_new(false, false, sizeof(struct moved_code)),
		.pages = g_array_new(false, false, sizeof(struct code_page)),
		.fates = g_new0(const char *, fit->profile->functions->len),
		.workload = units->workload,
		.recorded_of = fit->recorded_functions.of_function,
		.recorded_count = fit->recorded_functions.all->len,
		.carriers = units->carriers,
	};
	add_commands(relinking->commands, source);
	add_code(relinking, units, sequence);
	add_pages(relinking, fit->release);
	add_sizes(relinking, fit->release);
	add_recorded(relinking, units);
	relinking_weigh_pages(relinking);
	return relinking;
}

void relinking_free(struct relinking *relinking)
{
	if (!relinking)
		return;
	g_ptr_array_unref(relinking->commands);
	g_ptr_array_unref(relinking->notes);
	g_ptr_array_unref(relinking->warnings);
	g_array_unref(relinking->code);
	g_array_unref(relinking->pages);
	g_array_unref(relinking->extents[BEFORE]);
	g_array_unref(relinking->extents[AFTER]);
	g_free(relinking->fates);
	g_free(relinking);
}
