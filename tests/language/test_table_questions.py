"""Questions about tables, read by the model that ships."""

import pytest

from kgplatform.bench.metrics.tables import same_table


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        ("What is the average invoice total?", [[34]]),
        ("What is the total of all invoices for Ann Lee?", [[100.5]]),
        ("What is the highest total of an invoice?", [[90.5]]),
        ("What are the names of the customers without any invoices?", [["Cy Moss"], ["Di Vale"]]),
        ("number of customers in each country", [["USA", 2], ["France", 1], ["Spain", 1]]),
        ("Show the name and age of customers older than 40.", [["Bob Ray", 50], ["Cy Moss", 61]]),
        ("How many female customers are there?", [[2]]),
        ("how many lines are for trombones", [[1]]),
        ("how many invoices were issued in 2022", [[2]]),
        ("customers from the United States", [["Ann Lee"], ["Cy Moss"]]),
        ("Which customers bought a flute?", [["Ann Lee"], ["Bob Ray"]]),
        ("revenue by product", [["Trombone", 90], ["Flute", 11.5]]),
    ],
)
def test_a_question_gets_its_table(kb, shop, question, rows):
    answer = kb.ask(question, shop)
    assert same_table(answer.rows, rows), answer.text


@pytest.mark.parametrize(
    "question",
    [
        "What is the average salary of customers?",
        "Which customers are vegetarian?",
        "invoices issued on 03/04/2022",
    ],
)
def test_what_the_tables_cannot_tell_is_declined(kb, shop, question):
    answer = kb.ask(question, shop)
    assert answer.status != "answered", answer.text


def test_a_value_that_no_row_has_is_not_found(kb, shop):
    answer = kb.ask("Which customers are from the country Narnia?", shop)
    assert (answer.status, "Narnia" in answer.text) == ("not_found", True)
