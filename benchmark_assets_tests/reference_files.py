"""Small simulated reference files, in the layouts of the real ones."""

import gzip
import hashlib
import io
import random
import tarfile
import textwrap

import gemmi
import yaml

RESIDUES = "ACDEFGHIKLMNPQRSTVWY"
REGIONS_HEADER = "pfamseq_acc\tseq_version\tcrc64\tmd5\tpfamA_acc\tseq_start\tseq_end\tali_start\tali_end\n"


def residues(length, seed=0):
    return "".join(random.Random(seed).choices(RESIDUES, k=length))


def md5(sequence):
    return hashlib.md5(sequence.encode()).hexdigest()


def fasta(sequences):
    return "".join(f">sp|{name}|{name}_SIM Simulated\n{sequence}\n" for name, sequence in sequences.items())


def table(header, rows):
    return "".join("\t".join(map(str, row)) + "\n" for row in [header.split(), *rows])


def annotation_table(rows):
    return table("protein family start end", rows)


def pfam_region(protein, family, start, end, checksum="0" * 32):
    return f"{protein}\t1\t{checksum[:16].upper()}\t{checksum}\t{family}\t{start}\t{end}\t{start + 1}\t{end - 1}\n"


def pfam_proteome(rows):
    return "#Pfam-A regions, simulated\n#<seq id> <alignment start> <alignment end>\n" + "".join(
        f"{protein}\t{start + 1}\t{end - 1}\t{start}\t{end}\t{family}\tName\tDomain\t1\t50\t50\t80.1\t1e-20\tNo_clan\n"
        for protein, family, start, end in rows
    )


def interproscan_row(protein, family, start, end, checksum="0" * 32, analysis="Pfam"):
    return f"{protein}\t{checksum}\t300\t{analysis}\t{family}\tA domain\t{start}\t{end}\t1.8E-24\tT\t25-03-2019\n"


def stockholm(family, names, markup=""):
    rows = "".join(f"{name}   ACDE..FG-H\n" for name in names)
    return f"# STOCKHOLM 1.0\n#=GF ID   Simulated\n#=GF AC   {family}\n{markup}{rows}//\n"


def swissprot_entry(accessions, sequence, features, remarks=""):
    """Features are the text after `FT   `."""
    blocks = textwrap.wrap(sequence, 10)
    return (
        f"ID   SIM_HUMAN               Reviewed;         {len(sequence)} AA.\nAC   {accessions};\n{remarks}"
        + "".join(f"FT   {feature}\n" for feature in features)
        + f"SQ   SEQUENCE   {len(sequence)} AA;  11000 MW;  0123456789ABCDEF CRC64;\n"
        + "".join(f"     {' '.join(blocks[at : at + 6])}\n" for at in range(0, len(blocks), 6))
        + "//\n"
    )


def model(plddt, suffix=".pdb", chains="A"):
    """A model with these values by residue. Its side-chain atoms would skew a mean over atoms."""
    lines = [f"SEQRES   1 A {len(plddt):4}  {' '.join(['ALA'] * len(plddt))}"] if len(plddt) < 14 else []
    for chain in chains:
        for number, value in enumerate(plddt, 1):
            for atom in ("N", "CA", "C", "CB")[: 4 if number == 1 else 2]:
                place = f"{number:8.3f}{0:8.3f}{0:8.3f}  1.00{value:6.2f}"
                lines.append(f"ATOM  {len(lines):5}  {atom:3} ALA {chain}{number:4}    {place}           {atom[0]}")
    text = "\n".join([*lines, "END\n"])
    if ".cif" in suffix:
        structure = gemmi.read_pdb_string(text)
        structure.setup_entities()
        text = structure.make_mmcif_document().as_string()
    return packed(text) if suffix.endswith(".gz") else text.encode()


def packed(text):
    return gzip.compress(text.encode(), mtime=0)


def tar(members, compression=""):
    """Members are names with their content, or with a TarInfo's attributes."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{compression}") as archive:
        for name, content in members.items():
            info = tarfile.TarInfo(name)
            if isinstance(content, dict):
                info.type, info.linkname = content["type"], content["linkname"]
                content = b""
            data = content.encode() if isinstance(content, str) else content
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
    return buffer.getvalue()


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


def write_study(folder, files, **keys):
    """A study of queries.fasta against mouse.fasta, with the truth in truth.tsv, unless `keys` say otherwise."""
    study = {
        "name": "test",
        "queries": "queries.fasta",
        "relatives": {"mouse": "mouse.fasta"},
        "truth_sets": {"pfam": {"files": [{"path": "truth.tsv", "format": "table"}]}},
        "searches": [{"tool": "phmmer", "run": "phmmer"}],
    }
    write_files(folder, {**files, "study.yaml": yaml.safe_dump(study | keys)})
    return folder / "study.yaml"
