package suggest

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/viper"
	"go.yaml.in/yaml/v3"

	"github.com/hotlint/hotlint/internal/report"
)

// draft is a config that is being extended, with its comments.
type draft struct{ document yaml.Node }

// appendixTitle opens the comment that closes a proposal.
const appendixTitle = "# Counts from hotlint suggest-config. `hotlint explain NAME` describes a linter.\n"

var (
	oldAppendix   = regexp.MustCompile(regexp.QuoteMeta(appendixTitle) + `(#.*\n?)*`)
	indentedBlank = regexp.MustCompile(`(?m)^ +$`)
)

func parseDraft(text string) (*draft, error) {
	text = oldAppendix.ReplaceAllString(text, "")
	d := &draft{}
	if err := yaml.Unmarshal([]byte(text), &d.document); err != nil {
		return nil, fmt.Errorf("cannot build on the config: %w", err)
	}
	keepLayout(&d.document, strings.Split(text, "\n"))
	return d, nil
}

func (d *draft) root() *yaml.Node { return d.document.Content[0] }

// keepLayout undoes what the encoder would do to a file: drop its blank lines
// and spell out the tag of each merge key.
func keepLayout(node *yaml.Node, lines []string) {
	for i, child := range node.Content {
		if child.Tag == "!!merge" {
			child.Tag = ""
		}
		isEntry := node.Kind == yaml.SequenceNode || node.Kind == yaml.MappingNode && i%2 == 0
		above := child.Line - 2
		if child.HeadComment != "" {
			above -= 1 + strings.Count(child.HeadComment, "\n")
		}
		if isEntry && i > 0 && node.Style&yaml.FlowStyle == 0 && above >= 0 && above < len(lines) && strings.TrimSpace(lines[above]) == "" {
			child.HeadComment = "\n" + child.HeadComment
		}
		keepLayout(child, lines)
	}
}

// listAt reads section.key as golangci-lint does: through aliases and merges,
// in any case, and with a string standing for a list.
func listAt(root *yaml.Node, section, key string) (names []string) {
	var values map[string]any
	if settings := viper.New(); root.Decode(&values) == nil && settings.MergeConfigMap(values) == nil {
		_ = settings.UnmarshalKey(section+"."+key, &names) // the config has been loaded, so it is a list or missing
	}
	return names
}

// child returns the value of a key, adding the key if it is missing. The value
// is about to become a block, so the comment after it moves to the key.
func child(mapping *yaml.Node, key string) *yaml.Node {
	mapping.Style = 0
	for i := 0; i < len(mapping.Content); i += 2 {
		if name, value := mapping.Content[i], mapping.Content[i+1]; strings.EqualFold(name.Value, key) {
			name.LineComment, value.LineComment = cmp.Or(name.LineComment, value.LineComment), ""
			return value
		}
	}
	mapping.Content = append(mapping.Content, scalar(key), &yaml.Node{})
	return mapping.Content[len(mapping.Content)-1]
}

func scalar(value string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: value} }

// unshare gives each alias of a node that is about to change a copy of its
// present value: an exclusion rule that names the enable list must not grow with it.
func unshare(within, shared *yaml.Node) {
	for _, node := range within.Content {
		if node.Alias == shared {
			spelled := copyOf(shared)
			node.Kind, node.Tag, node.Value, node.Style, node.Content = spelled.Kind, spelled.Tag, spelled.Value, spelled.Style, spelled.Content
			node.Alias = nil
		}
		unshare(node, shared)
	}
}

// copyOf returns a node on one line, without its comments and anchors.
func copyOf(node *yaml.Node) *yaml.Node {
	bare := &yaml.Node{Kind: node.Kind, Tag: node.Tag, Value: node.Value, Alias: node.Alias, Style: node.Style | yaml.FlowStyle}
	for _, child := range node.Content {
		bare.Content = append(bare.Content, copyOf(child))
	}
	return bare
}

// enable appends items to a section's enable list.
func (d *draft) enable(section string, items []*yaml.Node) {
	if len(items) == 0 {
		return
	}
	present := listAt(d.root(), section, "enable")
	mapping := child(d.root(), section)
	unshare(d.root(), mapping)
	if shared := *mapping; shared.Kind == yaml.AliasNode {
		*mapping = yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{scalar("<<"), &shared}}
	} else if shared.Kind != yaml.MappingNode {
		*mapping = yaml.Node{Kind: yaml.MappingNode}
	}
	list := child(mapping, "enable")
	unshare(d.root(), list)
	if list.Kind != yaml.SequenceNode {
		*list = yaml.Node{Kind: yaml.SequenceNode}
		for _, name := range present {
			list.Content = append(list.Content, scalar(name))
		}
	}
	list.Style = 0
	list.Content = append(list.Content, items...)
}

var titles = map[verdict]string{
	bugFinder:     "These find bugs.",
	passing:       "The code passes these already.",
	curable:       "`hotlint fix` removes all the findings of these.",
	alreadyOn:     "On already:",
	leftOff:       "Left off, fewest findings first. With --since REV, hotlint check holds only new code to them:",
	needsSettings: "Left off, since they need a list or a template of your own:",
	declined:      "Turned off by this config:",
	uncounted:     "Not counted, since they could not run on all the code (`hotlint check --enable all` says why):",
}

// propose returns the config with the chosen linters added and the rest counted.
func (d *draft) propose(entries []*entry) (string, error) {
	entries = slices.Clone(entries)
	slices.SortStableFunc(entries, func(a, b *entry) int {
		if a.verdict() == leftOff && b.verdict() == leftOff {
			return cmp.Compare(a.findings, b.findings)
		}
		return cmp.Compare(a.verdict(), b.verdict())
	})
	items := map[bool][]*yaml.Node{} // by whether they are formatters
	var appendix strings.Builder
	for i, e := range entries {
		if e.added() {
			item := scalar(e.Name)
			if !slices.ContainsFunc(entries[:i], func(o *entry) bool { return o.verdict() == e.verdict() && o.Formatter == e.Formatter }) {
				item.HeadComment = titles[e.verdict()]
			}
			if e.verdict() != passing {
				item.LineComment = e.tally()
			}
			items[e.Formatter] = append(items[e.Formatter], item)
			continue
		}
		if i == 0 || entries[i-1].verdict() != e.verdict() {
			fmt.Fprintf(&appendix, "#\n# %s\n", titles[e.verdict()])
		}
		fmt.Fprintf(&appendix, "#   %s\n", e.line())
	}
	d.enable("linters", items[false])
	d.enable("formatters", items[true])

	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(&d.document), encoder.Close()); err != nil {
		return "", err
	}
	return strings.TrimRight(indentedBlank.ReplaceAllString(text.String(), ""), "\n") + "\n\n" + appendixTitle + appendix.String(), nil
}

func (e *entry) line() string {
	if e.verdict() == uncounted {
		return e.Name
	}
	return e.Name + ": " + e.tally()
}

func (e *entry) tally() string {
	if !e.counted {
		return "not counted"
	}
	text := report.Count(e.findings, "finding")
	if e.safe > 0 && e.verdict() != curable {
		text += fmt.Sprintf(", %d with a safe fix", e.safe)
	}
	return text
}
