"""What is made from a result: the report, the exports and the review page."""
