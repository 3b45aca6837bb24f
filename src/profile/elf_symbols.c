/* SPDX-License-Identifier: MIT */
/* The functions in an ELF file's symbol tables and its PLT. */
#include "base/util.h"
#include "profile/elf_file.h"
#include "profile/symbols.h"

#include <string.h>

/* The usual layouts. In any other, the whole table gets one name. */
static const struct plt_layout {
	int machine;
	const char *section;
	unsigned int header_size;
	unsigned int entry_size;
} plt_layouts[] = {
	{ EM_AARCH64, ".plt", 32, 16 },	  { EM_AARCH64, ".plt", 32, 24 },
	{ EM_ARM, ".plt", 20, 12 },	  { EM_X86_64, ".plt", 16, 16 },
	{ EM_X86_64, ".plt.sec", 0, 16 },
};

static int machine_of(Elf *elf)
{
	GElf_Ehdr header;

	return gelf_getehdr(elf, &header) ? header.e_machine : EM_NONE;
}

static void add_function(struct pmk_symbols *symbols, Elf *elf, const GElf_Sym *entry, size_t names,
			 uint64_t thumb_bit)
{
	int type = GELF_ST_TYPE(entry->st_info), binding = GELF_ST_BIND(entry->st_info);
	struct pmk_symbol symbol = { .start = entry->st_value & ~thumb_bit,
				     .is_open = !entry->st_size };
	GElf_Shdr section;

	if ((type != STT_FUNC && type != STT_GNU_IFUNC && type != STT_NOTYPE) ||
	    entry->st_shndx == SHN_UNDEF || entry->st_shndx >= SHN_LORESERVE ||
	    !gelf_getshdr(elf_getscn(elf, entry->st_shndx), &section) ||
	    !(section.sh_flags & SHF_EXECINSTR))
		return;
	symbol.name = elf_strptr(elf, names, entry->st_name);
	/* $x, $t and their like mark the instruction set. */
	if (!symbol.name || !*symbol.name || *symbol.name == '$')
		return;
	symbol.end =
		symbol.is_open ? section.sh_addr + section.sh_size : symbol.start + entry->st_size;
	symbol.rank = 4 * !symbol.is_open + 2 * (binding != STB_WEAK) + (binding == STB_GLOBAL);
	pmk_symbols_add(symbols, symbol);
}

bool pmk_symbols_read_elf(struct pmk_symbols *symbols, Elf *elf, Elf64_Word table_type)
{
	for (Elf_Scn *section = NULL; elf && (section = elf_nextscn(elf, section));) {
		uint64_t thumb_bit;
		GElf_Shdr header;
		GElf_Sym entry;
		Elf_Data *data;

		if (!gelf_getshdr(section, &header) || header.sh_type != table_type)
			continue;
		data = elf_getdata(section, NULL);
		thumb_bit = machine_of(elf) == EM_ARM;
		for (int i = 0; gelf_getsym(data, i, &entry); i++)
			add_function(symbols, elf, &entry, header.sh_link, thumb_bit);
		return true;
	}
	return false;
}

struct plt {
	Elf *elf;
	Elf_Data *relocations;
	Elf_Data *targets;
	size_t names;
	uint64_t first_slot; /* of the GOT, whose slots are in the order of the entries */
	size_t count;
};

static bool get_relocation(const struct plt *plt, int index, GElf_Rel *relocation)
{
	GElf_Rela with_addend;

	if (!gelf_getrela(plt->relocations, index, &with_addend))
		return gelf_getrel(plt->relocations, index, relocation);
	*relocation = (GElf_Rel){ with_addend.r_offset, with_addend.r_info };
	return true;
}

static void read_relocations(struct plt *plt)
{
	GElf_Shdr header, targets_header;
	Elf_Scn *section = pmk_elf_section(plt->elf, ".rela.plt", &header), *targets;
	GElf_Rel relocation;

	if (!section)
		section = pmk_elf_section(plt->elf, ".rel.plt", &header);
	targets = section ? elf_getscn(plt->elf, header.sh_link) : NULL;
	if (!gelf_getshdr(targets, &targets_header))
		return;
	plt->relocations = elf_getdata(section, NULL);
	plt->targets = elf_getdata(targets, NULL);
	plt->names = targets_header.sh_link;
	for (; get_relocation(plt, plt->count, &relocation); plt->count++)
		plt->first_slot = PMK_MIN(plt->first_slot, relocation.r_offset);
}

static void add_stub(struct pmk_symbols *symbols, uint64_t start, uint64_t size, const char *name,
		     uint32_t rank)
{
	pmk_symbols_add(symbols, (struct pmk_symbol){ .start = start,
						      .end = start + size,
						      .name = name,
						      .rank = rank,
						      .is_stub = true });
}

static void add_entries(struct pmk_symbols *symbols, const struct plt *plt, uint64_t first,
			unsigned int entry_size)
{
	size_t slot_size = gelf_getclass(plt->elf) == ELFCLASS32 ? 4 : 8;
	GElf_Rel relocation;
	GElf_Sym target;

	for (int i = 0; get_relocation(plt, i, &relocation); i++) {
		uint64_t slot = (relocation.r_offset - plt->first_slot) / slot_size;
		const char *name = gelf_getsym(plt->targets, GELF_R_SYM(relocation.r_info), &target)
					   ? elf_strptr(plt->elf, plt->names, target.st_name)
					   : NULL;

		if (name && *name && slot < plt->count)
			add_stub(symbols, first + slot * entry_size, entry_size,
				 pmk_arena_printf(&symbols->names, "%s@plt", name), 2);
	}
}

void pmk_symbols_read_plt(struct pmk_symbols *symbols, Elf *elf)
{
	static const char *const sections[] = { ".plt", ".plt.sec", ".plt.got", ".iplt" };
	struct plt plt = { .elf = elf, .first_slot = UINT64_MAX };
	GElf_Shdr header;

	for (size_t i = 0; i < PMK_ARRAY_SIZE(sections); i++)
		if (pmk_elf_section(elf, sections[i], &header))
			add_stub(symbols, header.sh_addr, header.sh_size, "[plt]", 1);
	read_relocations(&plt);
	for (size_t i = 0; i < PMK_ARRAY_SIZE(plt_layouts); i++) {
		const struct plt_layout *layout = &plt_layouts[i];

		if (layout->machine == machine_of(elf) &&
		    pmk_elf_section(elf, layout->section, &header) &&
		    header.sh_size == layout->header_size + plt.count * layout->entry_size)
			add_entries(symbols, &plt, header.sh_addr + layout->header_size,
				    layout->entry_size);
	}
}
