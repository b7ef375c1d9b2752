"""Whether what somebody says of a schedule is true: single claims, and sheets of exercises."""
