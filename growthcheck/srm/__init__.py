"""The learning theory: schedules, penalties and the questions asked of them."""
