/* SPDX-License-Identifier: MIT */
#include "record/jumps/image.h"

#include <string.h>
#include <sys/mman.h>

#include "base/extent.h"

struct image {
	struct installation installation;
	uint8_t *bytes;
	uint64_t address, size;
};

static uint64_t image_start(const struct jump_plan *plan)
{
	return plan->module.code_address & -PAGE_BYTES;
}

/* Nothing is copied: the piece is the image's own bytes. */
static bool find_piece(struct installation *installation, uint64_t address, uint32_t size)
{
	const struct image *image = (const struct image *)installation;

	if (address < image->address || address - image->address + size > image->size)
		return false;
	installation->piece = image->bytes + (address - image->address);
	return true;
}

static bool admits(G_GNUC_UNUSED struct installation *installation,
		   G_GNUC_UNUSED const struct plan_site *site, G_GNUC_UNUSED uint8_t *bytes)
{
	return true;
}

static bool put_piece(struct installation *installation, uint64_t address, uint32_t size)
{
	const struct image *image = (const struct image *)installation;

	memcpy(image->bytes + (address - image->address), installation->piece, size);
	return true;
}

/* 32-bit stubs hold whole addresses, which differ from one process to the next. */
static void publish_stubs(struct board_server *server, struct jump_plan *plan,
			  const struct installation *place)
{
	g_autofree uint8_t *bytes = g_malloc(plan->plan->stub_bytes);
	g_autofree uint8_t *piece = g_malloc(PLAN_PIECE_BYTES);
	struct image stubs = { *place, bytes, installation_stubs(place), plan->plan->stub_bytes };

	stubs.installation.piece = piece;
	stubs.installation.write = put_piece;
	if (!plan->is_32_bit && installation_write_stubs(&stubs.installation))
		board_publish(server, &plan->stubs_file, bytes, stubs.size, NULL);
}

static void publish(struct board_server *server, struct jump_plan *plan, uint64_t bias)
{
	const struct watched_module *module = &plan->module;
	const struct elf_file *file = resolver_files(module->resolver)->pdata[0];
	struct image image = {
		.installation = { plan->plan, bias, 0, NULL, find_piece, find_piece, admits,
				  false },
		.address = bias + image_start(plan),
		.size = round_up(module->code_address + module->code_bytes, PAGE_BYTES) -
			image_start(plan),
	};

	if (!board_has_room(server, 4 * image.size) ||
	    module->code_offset + module->code_bytes > file->size)
		return;
	image.installation.region = installation_first_place(&image.installation);
	image.bytes = mmap(NULL, image.size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_POPULATE,
			   file->fd, (off_t)(module->code_offset & -PAGE_BYTES));
	if (image.bytes == MAP_FAILED)
		return;
	if (installation_patch(&image.installation))
		board_publish(server, &plan->image_file, image.bytes, image.size, NULL);
	munmap(image.bytes, image.size);
	publish_stubs(server, plan, &image.installation);
	plan->image_distance = image.installation.region - bias;
}

/* A program that runs only once is not worth one. */
void image_offer(struct board_server *server, struct jump_plan *plan,
		 struct board_question *question)
{
	const struct installation installation = { .plan = plan->plan, .bias = question->bias };

	if (++plan->uses == 2)
		publish(server, plan, question->bias);
	if (installation_first_place(&installation) - question->bias != plan->image_distance)
		return;
	question->image = plan->image_file.number;
	question->stubs = plan->stubs_file.number;
	question->image_page = (uint32_t)(plan->module.code_offset / PAGE_BYTES);
	question->image_address = question->bias + image_start(plan);
}
