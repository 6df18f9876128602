"""From samples to an N-best list: end of speech, the two recognisers, adult or child."""
