"""What can become of a true annotation, and of a call. Each takes the first outcome in its list that applies."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Outcome:
    name: str
    title: str
    meaning: str


ANNOTATION_OUTCOMES = (
    Outcome("found", "Found", "A kept call matched it."),
    Outcome("below_cutoff", "Below the cutoff", "A call matched it, but scored too poorly to be kept."),
    Outcome("unreachable", "Unreachable", "The relative has nothing from which it could be found."),
    Outcome("misplaced", "Misplaced", "A call of its family, at any score, overlaps it without matching it."),
    Outcome("related_family", "Related family", "A call, at any score, puts another family of its clan in its place."),
    Outcome("hit_without_call", "Hit, but no call", "A hit covers half of it, but gives no call of its family there."),
    Outcome("no_hit", "No hit", "No hit covers half of it."),
)
CALL_OUTCOMES = (
    Outcome("correct", "Correct", "It was matched to a true annotation."),
    Outcome("duplicate", "Duplicate", "It fits a true annotation that another call took."),
    Outcome("too_long", "Too long", "It overlaps an annotation of its family, and is over 3/2 of its length."),
    Outcome("too_short", "Too short", "It overlaps an annotation of its family, and is under 2/3 of its length."),
    Outcome("shifted", "Shifted", "It overlaps an annotation of its family of about its length, but too little."),
    Outcome("related_family", "Related family", "It lies on an annotation of another family of its clan."),
    Outcome("unannotated_region", "Unannotated region", "Less than half of it lies on annotated residues."),
    Outcome("other_family", "Other family", "It lies mostly on annotations of other families."),
)
OUTCOMES = {"annotation": ANNOTATION_OUTCOMES, "call": CALL_OUTCOMES}
# An outcome's number is its place in its list, and the first is the one that is no error.
ANNOTATION_NUMBERS, CALL_NUMBERS = ({one.name: at for at, one in enumerate(side)} for side in OUTCOMES.values())
FOUND = CORRECT = 0
