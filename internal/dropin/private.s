// The compiler accepts functions without bodies only in a package with assembly.
