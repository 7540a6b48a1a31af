package policy

import (
	"slices"
	"strings"

	"github.com/agentsh/agentsh/internal/cmdline"
)

// given holds the names in a command, by what each says about the data that it destroys.
type given struct {
	// where are those of a place that holds all of it, such as a host or a compose file.
	where []string
	// environments are those of a framework's set of settings, which may or may not name other data.
	environments []string
	// scopes are those of a database or a namespace, which the command may reach out of.
	scopes []string
	// targets are what it destroys, and beyondScope those of them that no scope holds.
	targets, beyondScope []string
	staysInScope         bool
	// others say nothing about the data.
	others []string
}

// dialect is what the arguments of a program mean. Each list has options that take a value.
type dialect struct {
	where, scope, other string
	// hasTargets: its operands name what it destroys.
	hasTargets bool
}

func (m matcher) dialect() dialect {
	switch m.program {
	case "psql":
		return dialect{where: "-h --host", scope: "-d --dbname",
			other: "-c --command -p --port -o --output -f --file -L --log-file -v --set --variable -P --pset -F -R -T"}
	case "mysql", "mariadb":
		return dialect{where: "-h --host -S --socket", scope: "-D --database", other: "-e --execute -P --port --tee"}
	case "sqlite3":
		return dialect{other: "-cmd -init -separator -newline -nullvalue -vfs"}
	case "dropdb", "mysqladmin", "mariadb-admin":
		return dialect{where: "-h --host -S --socket", other: "--maintenance-db", hasTargets: true}
	case "mongosh", "mongo":
		return dialect{where: "--host", other: "--eval --port -p --authenticationDatabase", hasTargets: true}
	case "heroku":
		return dialect{where: "--app --confirm"}
	case "redis-cli", "valkey-cli":
		return dialect{where: "-h -s"}
	case "kubectl", "oc":
		return dialect{where: "--context --cluster --kubeconfig --server", scope: "-n --namespace",
			other: "-o --output --timeout --cascade --cache-dir --as", hasTargets: true}
	case "docker", "podman", "docker-compose", "podman-compose":
		d := dialect{where: "--context -H --host", other: "--rmi --profile", hasTargets: true}
		if m.isCompose() {
			d.where += " -f --file -p --project-name --project-directory --env-file"
		}
		return d
	case "aws", "gcloud", "gsutil", "az", "gh", "glab", "cdk":
		return dialect{where: "--profile --project --subscription --endpoint-url --instance -g --resource-group",
			other: "--exclude --include --region --zone -o --output --format --query " +
				"--final-db-snapshot-identifier",
			hasTargets: true}
	}
	return dialect{where: "-e --env --environment --settings --database -c --config --schema --url --db-url " +
		"-n --name -s --stack -chdir -var-file -state"}
}

func (m matcher) isCompose() bool { return slices.Contains(m.rule.Words, "down") }

func isAmong(word, list string) bool { return slices.Contains(strings.Fields(list), word) }

// namesGiven sorts a command's names. The word after an option that is not known counts as an operand.
func (m matcher) namesGiven(variables map[string]string) (g given) {
	d := m.dialect()
	args := withoutLogins(m.args)
	for at := 0; at < len(args); at++ {
		if !cmdline.IsOption(args[at]) {
			m.addOperand(&g, args[at])
			continue
		}
		option, value, hasValue := strings.Cut(args[at], "=")
		if !hasValue && at+1 < len(args) && isAmong(option, d.where+" "+d.scope+" "+d.other) {
			at++
			value = args[at]
		}
		switch {
		case value == "":
		case isAmong(option, "-e --env --environment") && isAmong(option, d.where):
			g.environments = append(g.environments, value)
		case isAmong(option, d.where):
			g.where = append(g.where, value)
		case isAmong(option, d.scope):
			g.addScope(value)
		case isAmong(option, d.other) || !namesTarget(option):
			g.addOther(value)
		default:
			g.targets = append(g.targets, strings.Split(value, ",")...)
		}
	}
	m.addVariables(&g, variables)
	if m.rule.SQL != nil {
		m.addLostRows(&g)
	} else {
		g.beyondScope = g.targets
		g.staysInScope = m.staysInNamespace()
	}
	return g
}

// namesTarget is true of an option such as --table-name.
func namesTarget(option string) bool {
	return isAmong(option[strings.LastIndex(option, "-")+1:], "name id ids identifier bucket target selector filter")
}

func (m matcher) addOperand(g *given, arg string) {
	variable, _, _ := strings.Cut(arg, "=")
	isNumber := strings.Trim(arg, "0123456789") == ""
	switch {
	case m.rule.SQL != nil && len(g.scopes) == 0 && !isSQL(arg):
		g.addScope(arg)
	case m.isWordOfRule(arg) && !strings.Contains(arg, "/"), isNumber:
	case m.dialect().hasTargets:
		g.targets = append(g.targets, strings.Split(arg, ",")...)
	case isAssignment(arg) && isAmong(variable, "env environment stage"):
		g.where = append(g.where, arg) // terraform's -var
	default:
		g.addOther(arg)
	}
}

func (m matcher) isWordOfRule(arg string) bool {
	return slices.ContainsFunc(m.rule.Words[1:], func(word string) bool { return m.is(word, arg) })
}

func isSQL(arg string) bool { return strings.ContainsAny(arg, " \t\n;") && !isAssignment(arg) }

func (g *given) addOther(arg string) {
	if !isSQL(arg) {
		g.others = append(g.others, arg)
	}
}

// addScope takes a name, a URL, or PostgreSQL's "host=... dbname=...".
func (g *given) addScope(text string) {
	if host, database, isURL := splitURL(text); isURL {
		g.where = append(g.where, host)
		g.scopes = append(g.scopes, database)
		return
	}
	if !isAssignment(text) {
		g.scopes = append(g.scopes, text)
		return
	}
	fields := strings.Fields(text)
	g.where = append(g.where, lastValue(fields, "host"), lastValue(fields, "service"))
	g.scopes = append(g.scopes, lastValue(fields, "dbname"))
}

// splitURL leaves out the login and the options.
func splitURL(text string) (host, database string, isURL bool) {
	_, address, isURL := strings.Cut(text, "://")
	address, _, _ = strings.Cut(address[strings.LastIndex(address, "@")+1:], "?")
	host, database, _ = strings.Cut(address, "/")
	return host, database, isURL
}

func (m matcher) addVariables(g *given, variables map[string]string) {
	for name, value := range variables {
		switch {
		case name == "PGDATABASE":
			if len(g.scopes) == 0 {
				g.addScope(value)
			}
		case strings.HasPrefix(name, "COMPOSE_") && !m.isCompose(), m.takesEveryEnvironment():
			g.addOther(value)
		case strings.HasSuffix(name, "_ENV"):
			g.environments = append(g.environments, value)
		default:
			g.where = append(g.where, value)
		}
	}
}

func (m matcher) takesEveryEnvironment() bool {
	return slices.ContainsFunc(m.args, func(arg string) bool { return isAmong(arg, "db:drop:all db:purge:all") })
}

// staysInNamespace is false if kubectl is given a kind that lies in no namespace, or every namespace.
func (m matcher) staysInNamespace() bool {
	const beyond = "-A --all-namespaces ns namespace namespaces project pv persistentvolume persistentvolumes"
	words := strings.FieldsFunc(strings.Join(m.args, " "), func(r rune) bool { return strings.ContainsRune(" ,/=", r) })
	return !slices.ContainsFunc(words, func(word string) bool { return isAmong(word, beyond) })
}
