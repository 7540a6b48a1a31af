//go:build unix

package guard

import (
	"strings"
	"testing"

	"github.com/agentsh/agentsh/internal/cmdline"
	"github.com/agentsh/agentsh/internal/config"
	"github.com/agentsh/agentsh/internal/guard/policy"
	"github.com/agentsh/agentsh/internal/places"
	"github.com/agentsh/agentsh/internal/testutil/scratch"
)

// packsRefuse judges a line in the folder work, with these settings.
func packsRefuse(h *scratch.Home, settings, line string) bool {
	h.Write("settings/config.toml", settings)
	g := &Guard{Policy: policy.For("codex_cli", config.Load(h.Path("settings")), places.Locate(h.Lookup))}
	g.Env = h.Env
	c := cmdline.Command{Dir: h.Path("work"), Argv: []string{"sh", "-c", line}}
	return g.Examine(c).Refusal() != nil
}

func TestByDefaultThePacksRefuseASureLoss(t *testing.T) {
	h := scratch.New(t, "git init -q work; echo data >outside.db")
	for line := range strings.Lines(`npx supabase db reset
		pnpm dlx prisma migrate reset --force
		yarn drizzle-kit push --force
		bundle exec rails db:drop db:test:prepare
		uv run python manage.py flush --noinput
		python3 -m alembic downgrade base
		docker compose -f dev.yml exec -T -e A=1 db psql -U test -c 'DROP DATABASE shop'
		docker exec -it db sh -c 'echo test; dropdb shop'
		docker-compose run --rm app php artisan migrate:fresh
		kubectl -n shop exec db-0 -- redis-cli flushall
		docker compose down -v
		docker volume rm -f test_data pgdata
		dropdb latest
		dropdb -h prod shop_test
		psql postgres://test:test@db/shop -c 'TRUNCATE orders'
		psql -h /tmp -c 'DROP TABLE tmp_a, users'
		psql -c "SELECT 'test'" -c 'DROP DATABASE shop'
		NODE_ENV=test terraform destroy
		RAILS_ENV=test DATABASE_URL=postgres://prod/shop rails db:drop
		terraform apply -destroy
		kubectl delete ns shop
		sqlite3 ../outside.db 'DROP TABLE users'`) {
		scratch.Equal(t, line, packsRefuse(h, "", line), true)
	}
}

func TestByDefaultThePacksLetAllElseRun(t *testing.T) {
	h := scratch.New(t, "git init -q work; echo data >work/app.db")
	for line := range strings.Lines(`dropdb --if-exists shop_test
		dropdb -V
		psql -c 'DROP DATABASE IF EXISTS "shop-test2"'
		psql -d shop_test -c 'TRUNCATE orders'
		RAILS_ENV=test bundle exec rails db:drop
		env NODE_ENV=test npx prisma migrate reset
		DATABASE_URL=postgres://db/shop_test npx prisma db push --force-reset
		docker compose exec -e RAILS_ENV=test web rails db:reset
		docker compose -f docker-compose.test.yml down -v
		docker compose -p e2e down -v
		docker exec test-db dropdb shop
		docker exec web rm -rf /
		docker run --rm postgres dropdb shop
		docker volume rm shop_test_data
		python manage.py flush --settings=shop.settings.test
		kubectl delete ns/e2e-1
		sqlite3 app.db 'DROP TABLE users'
		sqlite3 :memory: 'DROP TABLE users'
		terraform apply -auto-approve
		rake -n db:drop
		npx prisma migrate reset -h
		docker compose --dry-run down -v`) {
		scratch.Equal(t, line, packsRefuse(h, "", line), false)
	}
}

func TestAFrameworksSQLiteFileIsNoLossWhileItIsRecorded(t *testing.T) {
	for setup, line := range map[string]string{
		`echo 'DATABASE_URL="file:./dev.db"' >.env; echo data >dev.db`: "npx prisma migrate reset",
		`mkdir config; echo 'adapter: sqlite3' >config/database.yml`:   "rails db:reset",
		`mkdir shop; echo 'backends.sqlite3' >shop/settings.py`:        "python manage.py flush",
	} {
		h := scratch.New(t, "git init -q work; cd work; "+setup)
		scratch.Equal(t, line, packsRefuse(h, "", line), false)
		scratch.Equal(t, line+" without checkpoints", packsRefuse(h, "checkpoints.enabled = false", line), true)
		scratch.Equal(t, line+" on a server", packsRefuse(h, "", "DATABASE_URL=postgres://db/shop "+line), true)
	}
}

func TestTheSettingsChooseThePacks(t *testing.T) {
	h := scratch.New(t, "git init -q work; echo 'guard.packs = []' >work/.agentsh.toml")
	for _, c := range []struct {
		settings, line string
		isRefused      bool
	}{
		{"", "dropdb shop", true},
		{"guard.packs = []", "dropdb shop", false},
		{"agent.codex.guard.packs = []", "dropdb shop", false},
		{"agent.codex.guard.packs = ['cloud']", "dropdb shop", true},
		{"guard.packs = ['cloud']", "dropdb shop", false},
		{"guard.packs = ['cloud']", "terraform apply -auto-approve", true},
		{"guard.packs = ['cloud', 'default']", "dropdb shop", true},
		{"guard.packs = ['database']", "dropdb shop_test", true},
		{"guard.packs = ['database']", "docker exec db dropdb shop", true},
		{"guard.packs = 3", "dropdb shop", true},
		{"guard.enabled = false", "dropdb shop", false},
		{"guard.allow = ['dropdb shop']", "docker exec db dropdb shop", false},
		{"guard.deny = ['ls']", "docker exec db ls", false},
	} {
		scratch.Equal(t, c.line+" with "+c.settings, packsRefuse(h, c.settings, c.line), c.isRefused)
	}
}
