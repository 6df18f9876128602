"""Taking turns with a visitor. `machine` holds the state machine; the rest are its parts."""
