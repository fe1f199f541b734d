//! Exercises as courses set them: prompts, drivers, files and memory checks.

catalogue! {}
