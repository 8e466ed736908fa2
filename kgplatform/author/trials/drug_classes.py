"""A drug's class, from the stem that international nonproprietary names give each class."""

import re

_CLASSES = {
    "mab": "Monoclonal Antibodies",
    "tinib|rafenib": "Kinase Inhibitors",
    "ciclib": "Cyclin-Dependent Kinase Inhibitors",
    "lisib": "PI3K Inhibitors",
    "parib": "PARP Inhibitors",
    "zomib": "Proteasome Inhibitors",
    "platin": "Platinum Compounds",
    "taxel": "Taxanes",
    "rubicin": "Anthracyclines",
    "tecan": "Topoisomerase I Inhibitors",
    "leucel": "Cell Therapies",
    "vastatin": "Statins",
    "pril": "ACE Inhibitors",
    "sartan": "Angiotensin II Receptor Blockers",
    "(?<!stanoz)olol": "Beta Blockers",
    "dipine": "Calcium Channel Blockers",
    "xaban": "Factor Xa Inhibitors",
    "parin": "Heparins",
    "grel|grelor": "Platelet Aggregation Inhibitors",
    "gliflozin": "SGLT2 Inhibitors",
    "gliptin": "DPP-4 Inhibitors",
    "glutide": "Glucagon-Like Peptide Analogues",
    "glitazone": "Thiazolidinediones",
    "formin": "Biguanides",
    "(?<!pi)prazole": "Proton Pump Inhibitors",
    "setron": "5-HT3 Receptor Antagonists",
    "coxib": "COX-2 Inhibitors",
    "caine": "Local Anesthetics",
    "azepam|azolam": "Benzodiazepines",
    "triptan": "Triptans",
    "gepant": "CGRP Receptor Antagonists",
    "cillin": "Penicillins",
    "floxacin": "Fluoroquinolones",
    "cycline": "Tetracyclines",
    "conazole": "Azole Antifungals",
    "vir": "Antivirals",
    "lukast": "Leukotriene Receptor Antagonists",
    "(?<!s)terol": "Beta-2 Agonists",
    "dronate": "Bisphosphonates",
    "afil": "PDE5 Inhibitors",
}


def drug_class(name: str) -> str | None:
    """
    >>> drug_class("Losartan Potassium"), drug_class("Aripiprazole"), drug_class("April")
    ('Angiotensin II Receptor Blockers', None, None)
    """
    for stem, name_of_class in _CLASSES.items():
        if re.search(rf"[a-z]{{2}}(?:{stem})\b", name.lower()):
            return name_of_class
    return None
