"""Facts from sentences: words become concepts, and patterns over concepts become acts."""
