"""The laptop's side: reading venues, building bundles, measuring them and preparing sticks."""
