package tpch

import "slices"

// The word lists, in the order in which the reference generator draws from them.
var (
	regions = []string{"AFRICA", "AMERICA", "ASIA", "EUROPE", "MIDDLE EAST"}
	nations = []string{
		"ALGERIA", "ARGENTINA", "BRAZIL", "CANADA", "EGYPT", "ETHIOPIA", "FRANCE", "GERMANY", "INDIA", "INDONESIA",
		"IRAN", "IRAQ", "JAPAN", "JORDAN", "KENYA", "MOROCCO", "MOZAMBIQUE", "PERU", "CHINA", "ROMANIA",
		"SAUDI ARABIA", "VIETNAM", "RUSSIA", "UNITED KINGDOM", "UNITED STATES",
	}
	regionOfNation = []int{0, 1, 1, 1, 4, 0, 3, 3, 2, 2, 4, 4, 2, 4, 0, 0, 0, 1, 2, 3, 4, 2, 3, 3, 1}

	segments     = []string{"AUTOMOBILE", "BUILDING", "FURNITURE", "HOUSEHOLD", "MACHINERY"}
	priorities   = []string{"1-URGENT", "2-HIGH", "3-MEDIUM", "4-NOT SPECIFIED", "5-LOW"}
	instructions = []string{"DELIVER IN PERSON", "COLLECT COD", "TAKE BACK RETURN", "NONE"}
	shipModes    = []string{"REG AIR", "AIR", "RAIL", "TRUCK", "MAIL", "FOB", "SHIP"}
	returnFlags  = []string{"R", "A", "N"}
	statuses     = []string{"F", "O", "P"}

	digits        = []string{"1", "2", "3", "4", "5"}
	manufacturers = combine([]string{"Manufacturer"}, "#", digits)
	brands        = combine([]string{"Brand"}, "#", combine(digits, "", digits))

	finishes = combine(
		[]string{"STANDARD", "SMALL", "MEDIUM", "LARGE", "ECONOMY", "PROMO"}, " ",
		[]string{"ANODIZED", "BURNISHED", "PLATED", "POLISHED", "BRUSHED"})
	metals     = []string{"TIN", "NICKEL", "BRASS", "STEEL", "COPPER"}
	partTypes  = combine(finishes, " ", metals)
	containers = combine(
		[]string{"SM", "LG", "MED", "JUMBO", "WRAP"}, " ",
		[]string{"CASE", "BOX", "BAG", "JAR", "PACK", "PKG", "CAN", "DRUM"})

	colors = []string{
		"almond", "antique", "aquamarine", "azure", "beige", "bisque", "black", "blanched", "blue", "blush", "brown",
		"burlywood", "burnished", "chartreuse", "chiffon", "chocolate", "coral", "cornflower", "cornsilk", "cream",
		"cyan", "dark", "deep", "dim", "dodger", "drab", "firebrick", "floral", "forest", "frosted", "gainsboro",
		"ghost", "goldenrod", "green", "grey", "honeydew", "hot", "indian", "ivory", "khaki", "lace", "lavender",
		"lawn", "lemon", "light", "lime", "linen", "magenta", "maroon", "medium", "metallic", "midnight", "mint",
		"misty", "moccasin", "navajo", "navy", "olive", "orange", "orchid", "pale", "papaya", "peach", "peru",
		"pink", "plum", "powder", "puff", "purple", "red", "rose", "rosy", "royal", "saddle", "salmon", "sandy",
		"seashell", "sienna", "sky", "slate", "smoke", "snow", "spring", "steel", "tan", "thistle", "tomato",
		"turquoise", "violet", "wheat", "white", "yellow",
	}
)

// grammar maps each symbol of the comment grammar to what it may become.
var grammar = map[string][]string{
	"<sentence>": byWeight([]weighted{
		{"<noun-phrase> <verb-phrase> <terminator>", 3},
		{"<noun-phrase> <verb-phrase> <prepositional-phrase> <terminator>", 3},
		{"<noun-phrase> <verb-phrase> <noun-phrase> <terminator>", 3},
		{"<noun-phrase> <prepositional-phrase> <verb-phrase> <noun-phrase> <terminator>", 1},
		{"<noun-phrase> <prepositional-phrase> <verb-phrase> <prepositional-phrase> <terminator>", 1},
	}),
	"<noun-phrase>": byWeight([]weighted{
		{"<noun>", 10}, {"<adjective> <noun>", 20}, {"<adjective> , <adjective> <noun>", 10},
		{"<adverb> <adjective> <noun>", 50},
	}),
	"<verb-phrase>": byWeight([]weighted{
		{"<verb>", 30}, {"<auxiliary> <verb>", 1}, {"<verb> <adverb>", 40}, {"<auxiliary> <verb> <adverb>", 1},
	}),
	"<prepositional-phrase>": {"<preposition> the <noun-phrase>"},
	"<noun>": byWeight([]weighted{
		{"packages", 40}, {"requests", 40}, {"accounts", 40}, {"deposits", 40}, {"foxes", 20}, {"ideas", 20},
		{"theodolites", 20}, {"pinto beans", 20}, {"instructions", 20}, {"dependencies", 10}, {"excuses", 10},
		{"platelets", 10}, {"asymptotes", 10}, {"courts", 5}, {"dolphins", 5}, {"multipliers", 1}, {"sauternes", 1},
		{"warthogs", 1}, {"frets", 1}, {"dinos", 1}, {"attainments", 1}, {"somas", 1}, {"Tiresias", 1},
		{"patterns", 1}, {"forges", 1}, {"braids", 1}, {"frays", 1}, {"warhorses", 1}, {"dugouts", 1},
		{"notornis", 1}, {"epitaphs", 1}, {"pearls", 1}, {"tithes", 1}, {"waters", 1}, {"orbits", 1}, {"gifts", 1},
		{"sheaves", 1}, {"depths", 1}, {"sentiments", 1}, {"decoys", 1}, {"realms", 1}, {"pains", 1},
		{"grouches", 1}, {"escapades", 1}, {"hockey players", 1},
	}),
	"<verb>": byWeight([]weighted{
		{"sleep", 20}, {"wake", 20}, {"are", 20}, {"cajole", 20}, {"haggle", 20}, {"nag", 10}, {"use", 10},
		{"boost", 10}, {"affix", 5}, {"detect", 5}, {"integrate", 5}, {"maintain", 1}, {"nod", 1}, {"was", 1},
		{"lose", 1}, {"sublate", 1}, {"solve", 1}, {"thrash", 1}, {"promise", 1}, {"engage", 1}, {"hinder", 1},
		{"print", 1}, {"x-ray", 1}, {"breach", 1}, {"eat", 1}, {"grow", 1}, {"impress", 1}, {"mold", 1},
		{"poach", 1}, {"serve", 1}, {"run", 1}, {"dazzle", 1}, {"snooze", 1}, {"doze", 1}, {"unwind", 1},
		{"kindle", 1}, {"play", 1}, {"hang", 1}, {"believe", 1}, {"doubt", 1},
	}),
	"<adjective>": byWeight([]weighted{
		{"special", 20}, {"pending", 20}, {"unusual", 20}, {"express", 20}, {"furious", 1}, {"sly", 1},
		{"careful", 1}, {"blithe", 1}, {"quick", 1}, {"fluffy", 1}, {"slow", 1}, {"quiet", 1}, {"ruthless", 1},
		{"thin", 1}, {"close", 1}, {"dogged", 1}, {"daring", 1}, {"brave", 1}, {"stealthy", 1}, {"permanent", 1},
		{"enticing", 1}, {"idle", 1}, {"busy", 1}, {"regular", 50}, {"final", 40}, {"ironic", 40}, {"even", 30},
		{"bold", 20}, {"silent", 10},
	}),
	"<adverb>": byWeight([]weighted{
		{"sometimes", 1}, {"always", 1}, {"never", 1}, {"furiously", 50}, {"slyly", 50}, {"carefully", 50},
		{"blithely", 40}, {"quickly", 30}, {"fluffily", 20}, {"slowly", 1}, {"quietly", 1}, {"ruthlessly", 1},
		{"thinly", 1}, {"closely", 1}, {"doggedly", 1}, {"daringly", 1}, {"bravely", 1}, {"stealthily", 1},
		{"permanently", 1}, {"enticingly", 1}, {"idly", 1}, {"busily", 1}, {"regularly", 1}, {"finally", 1},
		{"ironically", 1}, {"evenly", 1}, {"boldly", 1}, {"silently", 1},
	}),
	"<preposition>": byWeight([]weighted{
		{"about", 50}, {"above", 50}, {"according to", 50}, {"across", 50}, {"after", 50}, {"against", 40},
		{"along", 40}, {"alongside of", 30}, {"among", 30}, {"around", 20}, {"at", 10}, {"atop", 1}, {"before", 1},
		{"behind", 1}, {"beneath", 1}, {"beside", 1}, {"besides", 1}, {"between", 1}, {"beyond", 1}, {"by", 1},
		{"despite", 1}, {"during", 1}, {"except", 1}, {"for", 1}, {"from", 1}, {"in place of", 1}, {"inside", 1},
		{"instead of", 1}, {"into", 1}, {"near", 1}, {"of", 1}, {"on", 1}, {"outside", 1}, {"over", 1}, {"past", 1},
		{"since", 1}, {"through", 1}, {"throughout", 1}, {"to", 1}, {"toward", 1}, {"under", 1}, {"until", 1},
		{"up", 1}, {"upon", 1}, {"without", 1}, {"with", 1}, {"within", 1},
	}),
	"<auxiliary>": {
		"do", "may", "might", "shall", "will", "would", "can", "could", "should", "ought to", "must", "will have to",
		"shall have to", "could have to", "should have to", "must have to", "need to", "try to",
	},
	"<terminator>": byWeight([]weighted{{".", 50}, {";", 1}, {":", 1}, {"?", 1}, {"!", 1}, {"--", 1}}),
}

// combine returns each word of first joined to each word of second.
func combine(first []string, separator string, second []string) []string {
	var joined []string
	for _, a := range first {
		for _, b := range second {
			joined = append(joined, a+separator+b)
		}
	}
	return joined
}

type weighted struct {
	text   string
	weight int
}

// byWeight repeats each text so that a uniform pick follows the weights.
func byWeight(choices []weighted) []string {
	var texts []string
	for _, choice := range choices {
		texts = append(texts, slices.Repeat([]string{choice.text}, choice.weight)...)
	}
	return texts
}
