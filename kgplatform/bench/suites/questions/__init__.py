"""What the suites of questions share: choosing the cases, asking them and recording answers."""
