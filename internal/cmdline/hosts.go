package cmdline

import (
	"path"
	"slices"
	"strings"
)

// ContainerTools run a command in a container.
var ContainerTools = []string{"docker", "podman", "docker-compose", "podman-compose", "kubectl", "oc"}

// containerSyntax has the options of docker and compose, and of their exec and run. A long one
// that takes no value is listed where it would pass for the start of another.
var containerSyntax = Syntax{
	Valued: "cefHlpuvw", InOrder: true,
	Long: "context= host= config= log-level= file= project-name= project-directory= profile= env-file= progress= " +
		"env= user= workdir= index= detach detach-keys= name= volume= publish= label= entrypoint= pull=",
}

// InContainer returns the command of `docker exec`, `kubectl exec`, or compose's exec or run.
// Its folder is not known. `docker run` is left out, since its container is a new one.
func InContainer(c Command) (inner Command, found bool) {
	var words []string
	switch program := c.Program(); {
	case program == "kubectl", program == "oc":
		words = inPod(c.Args())
	case slices.Contains(ContainerTools, program):
		words = inService(strings.HasSuffix(program, "-compose"), c.Args())
	}
	return Command{Argv: words}, len(words) > 0
}

func inPod(args []string) []string {
	dashes := slices.Index(args, "--")
	if dashes < 0 || !slices.Contains(args[:dashes], "exec") {
		return nil
	}
	return args[dashes+1:]
}

func inService(isCompose bool, args []string) []string {
	p := containerSyntax.Parse(args)
	if p.Has("help", "dry-run") {
		return nil
	}
	switch p.Operand(0, "") {
	case "compose":
		return inService(true, p.Operands[1:])
	case "container":
		return inService(false, p.Operands[1:])
	case "exec":
		return afterService(p.Operands[1:])
	case "run":
		if isCompose {
			return afterService(p.Operands[1:])
		}
	}
	return nil
}

func afterService(args []string) []string {
	p := containerSyntax.Parse(args)
	if len(p.Operands) == 0 || p.Has("help", "dry-run", "entrypoint") {
		return nil
	}
	return p.Operands[1:]
}

// Interpreters run a script or a module.
var Interpreters = []string{"python", "python3", "php"}

// Interpreted returns the script or the module that an interpreter runs, as a command of that name.
func Interpreted(c Command) (inner Command, found bool) {
	if !slices.Contains(Interpreters, c.Program()) {
		return c, false
	}
	words := c.Args()
	if len(words) > 0 && words[0] == "-m" {
		words = words[1:]
	}
	if len(words) == 0 || IsOption(words[0]) {
		return c, false
	}
	name := path.Base(words[0])
	if name == "django" {
		name = "django-admin"
	}
	if folder := path.Dir(words[0]); folder != "." {
		c.Dir = enter(c.Dir, folder)
	}
	return c.With(append([]string{name}, words[1:]...)...), true
}
