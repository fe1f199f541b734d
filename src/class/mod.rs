//! Who sent what, in a class's folder or zip.
