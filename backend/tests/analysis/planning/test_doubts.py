"""A question is declined for what the table lacks, and not for saying in everyday words what it has."""

import pytest

from datamind.analysis.planning.drafting.gaps import Lacking, Uncovered
from tests.analysis.planning.conftest import cases
from tests.analysis.planning.tables import tickets

days = (tickets.closed_at - tickets.opened_at).dt.days


@cases(
    tickets={
        "How long does it take to resolve a ticket on average?": "opened_at or closed_at",
        "Which team is fastest to mend things?": "opened_at or closed_at",
        "What is the average repair time?": "opened_at or closed_at",
        "How many days does it take to close a ticket?": "a number of days",
        "How many tickets were resolved?": "closed_at",
        "Which team has the most issues?": "ticket_id",
        "Which team deals with the most outages?": '"deals"',
        "How long does it take to close a ticket, in hours?": "the time until closed at",
    },
    meters={
        "What is the average usage?": "kwh",
        "Is electricity correlated with amount due?": "kwh",
        "What is the median bill?": "amount_due",
        "How much do tenants owe in total?": "amount_due",
        "How much does a household consume on average?": '"consume"',
    },
    penguins={"How much do penguins eat?": '"eat"'},
)
async def test_a_word_that_the_table_may_answer_for_is_handed_over(plan, table, text, expected):
    with pytest.raises(Uncovered) as gap:
        await plan(table, text)
    assert expected in gap.value.what


@cases(
    tickets={
        "What is the average bill?": "bill",
        "What is the average usage?": "usage",
        "How many tickets were escalated?": "escalated",
    },
    meters={
        "What is the average turnaround?": "turnaround",
        'What is the average "usage"?': "usage",
        "How much does the humidity vary?": "humidity",
        "Is kwh related to humidity?": "humidity",
    },
)
async def test_one_that_no_column_could_answer_for_is_declined(plan, table, text, expected):
    with pytest.raises(Lacking, match=expected):
        await plan(table, text)


@cases(
    tickets={
        "How long does it take to close a ticket?": days.mean(),
        "What is the longest time to close?": days.max(),
        "Which team takes the longest to close tickets?": days.groupby(tickets.team).mean().idxmax(),
    }
)
async def test_the_time_to_an_end_counts_from_the_only_other_date(check, plan, table, text, expected):
    await check(table, text, expected)
    assert (await plan(table, text)).assumptions == ["The time was counted from opened_at."]
