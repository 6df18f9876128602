"""The laptop's side of servicing: venues' keys, sticks, and the visits that come home on them."""
