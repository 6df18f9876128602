"""The page on the laptop where staff try questions, label visitors', read the report and publish."""
