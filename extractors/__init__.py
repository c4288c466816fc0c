"""From files and text to frozen records. Nothing here knows the store."""
