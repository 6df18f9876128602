"""From samples to an N-best list: end of speech, the recognisers, adult or child."""
