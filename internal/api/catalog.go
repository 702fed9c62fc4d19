package api

// CatalogRequest asks which linters exist and which are on for a path.
type CatalogRequest struct {
	Options Options
	Path    string
	// SourceOnly asks for nothing but the Catalog's Source, which is quick.
	SourceOnly bool
}

// Catalog is the answer to a CatalogRequest.
type Catalog struct {
	Config    string // the file in use, or empty
	Effective string // the config as it applies, in v2 YAML
	Source    string // the config as written, comments included, converted if it is not v2 YAML
	Notices   []string
	Linters   []Linter // by name
}

// Linter is one linter or formatter.
type Linter struct {
	Name       string   `json:"name"`
	Summary    string   `json:"summary,omitempty"` // one line
	Enabled    bool     `json:"enabled"`
	CanFix     bool     `json:"canFix,omitempty"` // as golangci-lint lists it
	Fix        Grade    `json:"-"`                // the best that its fixes can have
	Formatter  bool     `json:"formatter,omitempty"`
	Deprecated bool     `json:"deprecated,omitempty"`
	Rules      []string `json:"-"` // the codes that Explain knows for it
}

// ExplainRequest asks for the text of a linter or a rule.
type ExplainRequest struct {
	Options Options
	Path    string
	Code    string // a linter, a rule, or "linter/rule"
}

// Explanation is the answer to an ExplainRequest.
type Explanation struct {
	Code     string `json:"code"`
	Linter   string `json:"linter"`
	Text     string `json:"text"` // Markdown
	URL      string `json:"url,omitempty"`
	Enabled  bool   `json:"enabled"`
	Fix      Grade  `json:"fix"`
	Settings string `json:"settings,omitempty"` // the linter's current settings, in YAML
	Silence  string `json:"silence,omitempty"`  // how to turn it off, on a line and in the config
}
