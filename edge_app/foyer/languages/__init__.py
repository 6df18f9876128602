"""One folder for each language. Only `foyer.language.loading` opens them."""
