"""Each module has `RACES`: functions that check that the answers agree, time both sides, and yield `Row`s."""
