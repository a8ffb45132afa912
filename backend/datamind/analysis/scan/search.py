"""Run every test on a sample of the table, and turn the best leads into questions."""

from collections.abc import Mapping
from dataclasses import replace

from datamind.analysis.planning.catalog import METHODS, confounders, question_for
from datamind.analysis.question import Question
from datamind.analysis.scan.durations import axes, durations
from datamind.analysis.scan.family import Family, family_of
from datamind.analysis.scan.follow_ups import FollowUps, as_a_low_segment, drivers_of
from datamind.analysis.scan.goal import Goal, read_goal
from datamind.analysis.scan.guards import Guards
from datamind.analysis.scan.interest import column_interest, span_interest
from datamind.analysis.scan.leads import Lead
from datamind.analysis.scan.left_out import left_out_of
from datamind.analysis.scan.obvious import OBVIOUS, discount_if_explained, discount_if_named, discount_twins
from datamind.analysis.scan.pairs import PairTests
from datamind.analysis.scan.sample import pairs_passed_over, read_sample
from datamind.analysis.scan.selection import Ranking
from datamind.analysis.scan.series import SeriesTests
from datamind.analysis.scan.tautology import find_tautologies, without_copies
from datamind.analysis.scan.totals import total_questions
from datamind.analysis.scan.variables import Category, Sample, Variable
from datamind.datasets.profile import Profile
from datamind.datasets.store import Dataset

MAX_CHECKED = 60
MAX_FOLLOWED = 3
_TARGET_INTEREST = 0.4


def search(dataset: Dataset, goal_text: str | None, count: int) -> tuple[list[Question], Family]:
    profile, goal = dataset.profile, read_goal(goal_text)
    whole, interest = _prepare(dataset, goal)
    sample = without_copies(whole, interest)
    tautologies, times = find_tautologies(sample), axes(sample.times, interest)
    guards = Guards(times[0] if times else None, sample.entities)
    pairs = PairTests(sample, tautologies, guards, interest)
    tested = list(pairs.leads())
    for axis in times:
        series = SeriesTests(sample, tautologies, interest, axis)
        tested += [*series.overall(), *(series.by_group() if axis is times[0] else ())]
    tested = list(map(discount_if_named, discount_twins(tested, interest)))

    def family() -> Family:
        return family_of(((lead.plan, lead.evidence) for lead in tested if lead.evidence), pairs_passed_over(profile))

    ranking = Ranking(goal, interest, family().cutoff)
    findings = sorted(filter(ranking.is_finding, tested), key=ranking.score, reverse=True)
    checked = {
        lead: pairs.with_reversal(discount_if_explained(lead, findings, interest)) for lead in findings[:MAX_CHECKED]
    }
    tested = [checked.get(lead, lead) for lead in tested]
    follow_ups = FollowUps(sample, tautologies, guards, goal)
    gaps = [lead for lead in checked.values() if lead.method == "compare_groups" and not _is_by_outcome(lead, interest)]
    for gap in sorted(gaps, key=ranking.score, reverse=True)[:MAX_FOLLOWED]:
        tested += follow_ups.one_level_down(gap)

    everything = family()
    ranking = replace(ranking, cutoff=everything.cutoff)
    chosen = ranking.choose([*tested, *_overviews(sample, ranking, tested)], count)
    obvious = [lead for lead in tested if lead.weight <= OBVIOUS]
    chosen = [
        replace(lead, left_out=left_out_of(lead, whole, tautologies, obvious)) if lead.method == "drivers" else lead
        for lead in chosen
    ]
    questions = [_question(as_a_low_segment(lead), profile) for lead in chosen]
    # A total comes first only for a goal that no column's own tests could answer.
    place = 0 if goal.text and max(interest.values(), default=0) < 1 else 1
    questions[place:place] = total_questions(profile, sample, goal)
    return questions[:count], everything


def _prepare(dataset: Dataset, goal: Goal) -> tuple[Sample, Mapping[str, float]]:
    interest = column_interest(dataset.profile, goal)
    sample = read_sample(dataset.table, dataset.profile, interest)
    spans = durations(sample.times, interest)
    interest |= {span.name: span_interest(span.name, goal) for span in spans}
    return replace(sample, measures=[*sample.measures, *spans]), interest


def _is_by_outcome(gap: Lead, interest: Mapping[str, float]) -> bool:
    """As in the mean age of those who left: the rows on one side of an outcome are no segment to look inside."""
    value, by = gap.variables
    return isinstance(by, Category) and len(by.labels) == 2 and interest[by.name] > interest[value.name]


def _overviews(sample: Sample, ranking: Ranking, tested: list[Lead]) -> list[Lead]:
    """A description of each column, and the drivers of the one that matters most."""
    leads = [Lead("summary", {"column": measure}) for measure in sample.measures]
    leads += [Lead("counts", {"column": category}) for category in sample.categories]
    outcomes: list[Variable] = [*sample.rates, *sample.measures, *sample.categories]
    target = max(outcomes, key=lambda each: ranking.interest[each.name], default=None)
    if target and ranking.interest[target.name] >= _TARGET_INTEREST:
        links = [lead for lead in tested if lead.weight > OBVIOUS]
        drivers = drivers_of(target, links)
        # With one link or none, a ranking says no more than that link's own question.
        found = sum(
            target.name in lead.names and "time" not in lead.roles for lead in filter(ranking.is_finding, links)
        )
        if drivers and (found >= 3 or (not found and ranking.goal.asks_for("drivers"))):
            leads.append(drivers)
    return leads


def _question(lead: Lead, profile: Profile) -> Question:
    call = lead.plan.calls[0]
    if call.method in METHODS and METHODS[call.method].is_guarded and "within" not in call.columns:
        within = confounders(sorted(lead.names), profile)
        call = call.model_copy(update={"columns": call.columns | ({"within": within} if within else {})})
    return question_for(call, "scan", lead.plan.steps, lead.left_out)
