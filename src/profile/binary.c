/* SPDX-License-Identifier: MIT */
/* Loading a module's symbols, from whichever kind of file has them. */
#include "profile/binary.h"

#include "base/shortage.h"
#include "profile/search.h"
#include "profile/source.h"

#include <errno.h>
#include <lzma.h>
#include <stdlib.h>
#include <string.h>

enum {
	LARGEST_MINI_DEBUG = 64 << 20
};

/* Fedora and Android keep the local symbols of a stripped file in a small, compressed one. */
static void open_mini_debug(struct pmk_binary *binary)
{
	GElf_Shdr header;
	Elf_Data *packed =
		elf_getdata(pmk_elf_section(binary->elf, ".gnu_debugdata", &header), NULL);
	uint64_t memory_limit = UINT64_C(4) * LARGEST_MINI_DEBUG;
	size_t taken = 0, size = 0;

	if (!packed)
		return;
	binary->images[1] = pmk_must(malloc(LARGEST_MINI_DEBUG));
	if (lzma_stream_buffer_decode(&memory_limit, 0, NULL, packed->d_buf, &taken, packed->d_size,
				      binary->images[1], &size, LARGEST_MINI_DEBUG) != LZMA_OK)
		size = 0;
	binary->images[1] = pmk_must(realloc(binary->images[1], size + 1));
	binary->mini_debug = elf_memory(binary->images[1], size);
}

static void read_elf_symbols(struct pmk_binary *binary)
{
	struct pmk_symbols *symbols = &binary->symbols;

	if (!pmk_symbols_read_elf(symbols, binary->debug, SHT_SYMTAB) &&
	    !pmk_symbols_read_elf(symbols, binary->elf, SHT_SYMTAB)) {
		open_mini_debug(binary);
		pmk_symbols_read_elf(symbols, binary->mini_debug, SHT_SYMTAB);
		pmk_symbols_read_elf(symbols, binary->elf, SHT_DYNSYM);
	}
	pmk_symbols_read_plt(symbols, binary->elf);
}

static void load_program(struct pmk_profile *profile, const struct pmk_module *module,
			 struct pmk_binary *binary)
{
	GElf_Shdr header;

	pmk_find_program(profile, module, binary);
	if (!binary->elf)
		return;
	if (!pmk_elf_section(binary->elf, ".debug_info", &header))
		binary->debug = pmk_find_debug_file(profile, module, binary);
	read_elf_symbols(binary);
}

/* Works out how far the code was moved. False if the symbols lack the anchor. */
static bool drop_anchor(const struct pmk_origin *origin, struct pmk_binary *binary)
{
	const struct pmk_symbol *anchor;

	if (!origin->anchor_address)
		return true;
	anchor = pmk_symbols_named(&binary->symbols, origin->anchor);
	if (anchor)
		binary->bias = origin->anchor_address - anchor->start;
	return anchor;
}

/* An image is moved by whole pages, or at least by far more than a rebuild shifts a function. */
static bool load_image(struct pmk_profile *profile, const struct pmk_module *module,
		       struct pmk_binary *binary)
{
	struct pmk_build_id found;

	binary->path = profile->options.elf;
	binary->elf = pmk_elf_open(binary->path);
	if (!binary->elf)
		return false;
	found = pmk_elf_build_id(binary->elf);
	read_elf_symbols(binary);
	return (!module->build_id.size || pmk_build_id_equal(&module->build_id, &found)) &&
	       drop_anchor(&profile->origin, binary) && binary->bias % 4096 == 0;
}

static void load_given_elf(struct pmk_profile *profile, const struct pmk_module *module,
			   struct pmk_binary *binary)
{
	if (!profile->options.elf) {
		pmk_profile_warn(
			profile, "binary-missing",
			"for the names of functions, give the image's ELF file with --elf");
	} else if (!load_image(profile, module, binary)) {
		pmk_profile_warn(profile, "build-id-mismatch",
				 "%s is not the %s that was sampled, or is stripped: the samples "
				 "are left without names",
				 profile->options.elf,
				 module->kind == PMK_MODULE_KERNEL ? "kernel" : "image");
		pmk_symbols_free(&binary->symbols);
		elf_end(binary->elf);
		binary->elf = NULL;
	}
}

static void load_kallsyms(struct pmk_profile *profile, const struct pmk_module *module,
			  struct pmk_binary *binary)
{
	FILE *file = pmk_find_kallsyms(profile, module);

	if (!file)
		return;
	pmk_symbols_read_kallsyms(&binary->symbols, file, true);
	if (drop_anchor(&profile->origin, binary) && binary->bias) {
		/* Another boot: the kernel has moved as a whole, but its modules have not. */
		pmk_symbols_free(&binary->symbols);
		rewind(file);
		pmk_symbols_read_kallsyms(&binary->symbols, file, false);
	}
	fclose(file);
	if (!binary->symbols.count)
		pmk_profile_warn(profile, "kernel-symbols-missing",
				 "kallsyms shows no addresses: for the kernel's names, run as root "
				 "or set kernel.kptr_restrict=0");
}

static void load_jit_map(struct pmk_profile *profile, const struct pmk_module *module,
			 struct pmk_binary *binary)
{
	FILE *file = pmk_find_jit_map(profile, module);

	if (file) {
		pmk_symbols_read_jit_map(&binary->symbols, file);
		fclose(file);
	}
}

struct pmk_binary *pmk_module_binary(struct pmk_profile *profile, struct pmk_module *module)
{
	struct pmk_binary *binary = module->binary;

	if (binary)
		return binary;
	binary = module->binary = PMK_NEW(&profile->arena, struct pmk_binary, 1);
	if (module->kind == PMK_MODULE_FILE)
		load_program(profile, module, binary);
	else if (module->kind == PMK_MODULE_JIT)
		load_jit_map(profile, module, binary);
	else if (module->kind == PMK_MODULE_KERNEL && !profile->options.elf)
		load_kallsyms(profile, module, binary);
	else if (module->kind != PMK_MODULE_OPAQUE)
		load_given_elf(profile, module, binary);
	pmk_note_shortage(errno);
	pmk_symbols_sort(&binary->symbols);
	return binary;
}

bool pmk_location_address(struct pmk_profile *profile, const struct pmk_location *location,
			  uint64_t *address)
{
	const struct pmk_binary *binary = pmk_module_binary(profile, location->module);
	GElf_Phdr segment;

	if (location->module->kind != PMK_MODULE_FILE) {
		*address = location->offset - binary->bias;
		return true;
	}
	for (int i = 0; gelf_getphdr(binary->elf, i, &segment); i++) {
		if (segment.p_type == PT_LOAD &&
		    location->offset - segment.p_offset < segment.p_filesz) {
			*address = location->offset - segment.p_offset + segment.p_vaddr;
			return true;
		}
	}
	return false;
}

const struct pmk_symbol *pmk_location_symbol(struct pmk_profile *profile,
					     const struct pmk_location *location)
{
	uint64_t address;

	if (!pmk_location_address(profile, location, &address))
		return NULL;
	return pmk_symbols_find(&location->module->binary->symbols, address);
}

/* libdw would do this itself, but drops a section that it has no memory for without a word. */
static void decompress_sections(Elf *elf)
{
	GElf_Shdr header;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
		if (gelf_getshdr(section, &header) && header.sh_flags & SHF_COMPRESSED &&
		    elf_compress(section, 0, 0) < 0)
			pmk_note_shortage(errno);
}

Dwarf *pmk_binary_dwarf(struct pmk_binary *binary)
{
	Elf *elf = binary->debug ? binary->debug : binary->elf;

	if (!binary->elf || binary->has_tried_dwarf)
		return binary->dwarf;
	binary->has_tried_dwarf = true;
	/* libdw overwrites errno, which may be the only sign that an earlier call ran short. */
	pmk_note_shortage(errno);
	decompress_sections(elf);
	binary->dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
	if (binary->dwarf)
		dwarf_new_oom_handler(binary->dwarf, pmk_exit_out_of_memory);
	pmk_note_shortage(errno);
	return binary->dwarf;
}

void pmk_binary_free(struct pmk_binary *binary)
{
	if (!binary)
		return;
	pmk_source_index_free(binary->source_index);
	dwarf_cfi_end(binary->eh_frame);
	dwarf_end(binary->dwarf);
	pmk_symbols_free(&binary->symbols);
	elf_end(binary->mini_debug);
	elf_end(binary->debug);
	elf_end(binary->elf);
	free(binary->images[0]);
	free(binary->images[1]);
}
