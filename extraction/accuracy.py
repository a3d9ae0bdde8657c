"""The form for test accuracy studies: who was tested, with what, against which standard, and each 2×2 table."""

from consensus.definition import Beside, Form, Item, Kind, Section
from extraction.charms import STUDY, YES_NO, beside, options
from studies.kinds import EvaluationKind

# fmt: off
PARTICIPANTS = Section("participants", "Participants", per_study=True, items=(
    Item("design", "Design", Kind.CHOICE,
         "Single group: one series of people, whose status was not known at entry. Two groups: cases and controls "
         "were recruited apart.",
         options=options(single_group="Single group", two_groups="Two groups (case-control)", other="Other"),
         terms=("cross-sectional", "case-control", "cohort")),
    Item("sampling", "Sampling", Kind.CHOICE, "How eligible people were picked.",
         options=options(consecutive="Consecutive", random="Random", convenience="Convenience", other="Other"),
         terms=("consecutive", "random", "convenience")),
    Item("recruitment_dates", "Recruitment dates", Kind.TEXT, "The first and last year, such as 2010 to 2013.",
         terms=("recruited", "enrolled")),
    Item("population", "Population", Kind.PROSE, "Who could take part, with any age limits and medical conditions.",
         terms=("eligible", "inclusion")),
    Item("exclusion", "Exclusion criteria", Kind.PROSE, "Who was left out, at recruitment or later in the analysis.",
         terms=("exclusion", "excluded")),
    Item("already_diagnosed", "Included people already diagnosed or treated", Kind.CHOICE,
         "They would not be screened in practice, and can make a test look more accurate.", options=YES_NO,
         terms=("already", "receiving treatment")),
    Item("enrolled", "Number enrolled", Kind.COUNT, "Everyone who entered the study, analysed or not.",
         terms=("enrolled", "participated")),
    *beside(
        Item("age_mean", "Mean age", Kind.NUMBER, "In years.", terms=("mean age", "years")),
        Item("age_sd", "SD of age", Kind.NUMBER, "The standard deviation, not the standard error.", part=Beside.SD),
    ),
    Item("female_percent", "Female (%)", Kind.NUMBER, "From 0 to 100.", terms=("female", "women")),
))

INDEX_TEST = Section("index_test", "Index test", items=(
    Item("test_version", "Version and scoring", Kind.TEXT,
         "The edition, device or assay, and how its result was scored, such as the sum of the items.",
         terms=("version", "score")),
    Item("test_language", "Language", Kind.TEXT, "Of a questionnaire. Not applicable to other tests.",
         terms=("language", "translat")),
    Item("test_administration", "How it was given", Kind.TEXT,
         "Such as on paper, by telephone or by a nurse.", terms=("administered", "self-report")),
    Item("cutoff_choice", "Cut-offs reported", Kind.CHOICE,
         "Reporting only the cut-offs that did best in this sample overstates accuracy.",
         options=options(all="The full range", prespecified="Chosen in advance", data_driven="Chosen from the data",
                         both="Some in advance, some from the data"), terms=("cut-off", "cutoff", "optimal", "Youden")),
))

REFERENCE = Section("reference", "Reference standard", joined=True, items=(
    Item("target_condition", "Target condition", Kind.TEXT,
         "A short name, such as Major depressive disorder. Use one name across studies.", terms=("diagnosis",)),
    Item("reference_standard", "Reference standard", Kind.TEXT, "The interview, test or procedure, by name.",
         terms=("reference standard", "gold standard", "criterion")),
    Item("reference_type", "Type of reference standard", Kind.CHOICE,
         "A semi-structured interview leaves room for clinical judgement. A fully structured one is scripted.",
         options=options(semi_structured="Semi-structured interview", fully_structured="Fully structured interview",
                         clinical="Clinical diagnosis", laboratory="Laboratory or pathology", imaging="Imaging",
                         follow_up="Follow-up", composite="Composite or panel", other="Other"), terms=("structured",)),
    Item("reference_criteria", "Diagnostic criteria", Kind.TEXT, "Such as DSM-IV or ICD-10.",
         terms=("criteria", "DSM", "ICD")),
    Item("reference_assessor", "Who applied it", Kind.TEXT, "Their profession and training.",
         terms=("interviewer", "trained")),
    Item("reference_blind", "Applied blind to the index test", Kind.CHOICE,
         "Answer Yes or No only if the paper says so, or its design leaves no doubt.", options=YES_NO,
         terms=("blind", "masked", "unaware")),
    Item("test_interval", "Time between the tests", Kind.TEXT, "Such as the same day, or within 2 weeks.",
         terms=("within", "same day", "interval")),
    Item("verification", "Who had the reference standard", Kind.CHOICE,
         "If that depended on the index test's result, say in each table's detail whether its counts are weighted.",
         options=options(everyone="Everyone", random="A random sample", by_result="Depended on the index test",
                         other="Other"), terms=("subsample", "screened positive", "weight")),
))

TABLES = Section(
    "tables", "2×2 tables", row_key=("cutoff", "table_subgroup"), row_name="table",
    help="One row for each cut-off. Give numbers of people, not percentages.", items=(
    Item("cutoff", "Cut-off", Kind.TEXT,
         "The lowest positive score, so “above 9” is 10. For any other test, the rule for a positive result.",
         takes_states=False, terms=("cut-off", "cutoff", "threshold")),
    Item("table_subgroup", "Subgroup", Kind.TEXT, "Empty for the whole sample. Otherwise the paper’s word: Women.",
         optional=True, takes_states=False),
    Item("tp", "True positives", Kind.COUNT, "Test positive, with the condition.",
         terms=("true positive", "sensitivity")),
    Item("fp", "False positives", Kind.COUNT, "Test positive, without the condition.", terms=("false positive",)),
    Item("fn", "False negatives", Kind.COUNT, "Test negative, with the condition.", terms=("false negative",)),
    Item("tn", "True negatives", Kind.COUNT, "Test negative, without the condition.",
         terms=("true negative", "specificity")),
    Item("table_detail", "Detail", Kind.TEXT, "Such as indeterminate results, or how the counts were worked out.",
         optional=True, takes_states=False),
))

ACCURACY = Form(
    "accuracy", "Test accuracy", (STUDY, PARTICIPANTS, INDEX_TEST, REFERENCE, TABLES), kinds=(EvaluationKind.ACCURACY,)
)
# fmt: on
