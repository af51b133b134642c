"""One campaign's rows: its journal, its keyring and the streams that follow from them."""
