//! Results put into words and files. The only code that prints.
