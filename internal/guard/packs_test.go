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
		RAILS_ENV=test DATABASE_URL=postgres://db/shop rails db:drop
		NODE_ENV=test supabase db reset
		RAILS_ENV=test rails db:migrate && rails db:drop
		docker exec web sh -c '(export RAILS_ENV=test); echo RAILS_ENV=test; rails db:drop'
		npx dotenv -e .env.local -- prisma migrate reset
		pnpm cross-env A=1 prisma migrate reset
		mongosh mongodb://test:test@db/shop --quiet --eval 'db.dropDatabase()'
		terraform apply -destroy
		kubectl delete ns shop
		psql -d test -c 'DROP DATABASE shop'
		psql postgres://db/test -c 'DROP DATABASE shop'
		PGDATABASE=test psql -d shop -c 'TRUNCATE orders'
		psql -d test -c '\c shop' -c 'TRUNCATE orders'
		psql -o tmp/out -c 'TRUNCATE orders'
		mysql test -e 'DROP TABLE shop.users'
		mysql test -e 'USE shop; DROP TABLE users'
		dropdb --maintenance-db test shop
		aws s3 rm s3://customers --recursive --exclude 'tmp/*'
		aws rds delete-db-instance --db-instance-identifier shop --final-db-snapshot-identifier tmp
		kubectl delete ns --wait test shop
		kubectl -n test delete ns shop
		kubectl delete ns -l 'env!=test'
		COMPOSE_PROJECT_NAME=test docker volume rm pgdata
		rails db:drop db:create test
		rails db:drop:all RAILS_ENV=test
		uv run --group test alembic downgrade base
		psql -c 'DELETE FROM users'
		psql -c 'DELETE FROM users WHERE 1=1'
		psql -c 'BEGIN; DROP TABLE users; COMMIT; ROLLBACK'
		psql -c 'DROP TABLE users; BEGIN; ROLLBACK'
		psql -c 'BEGIN; DROP TABLE users; SAVEPOINT a; ROLLBACK TO a; COMMIT'
		mysql -e 'BEGIN; DROP TABLE users; ROLLBACK'
		psql -c 'CREATE TEMP TABLE a(x int); DROP TABLE a, users'
		psql -c 'CREATE TEMP TABLE a(x int); DROP TABLE a; DROP TABLE a'
		sqlite3 ../outside.db 'DROP TABLE users'`) {
		scratch.Equal(t, line, packsRefuse(h, "", line), true)
	}
}

func TestByDefaultThePacksLetAllElseRun(t *testing.T) {
	h := scratch.New(t, "git init -q work; echo data >work/app.db")
	for line := range strings.Lines(`dropdb --if-exists shop_test
		dropdb -V
		dropdb -h localhost -p 5432 shop_test
		psql -h test-db -c 'DROP DATABASE shop'
		psql -q postgres://db/shop_test -c 'DELETE FROM users'
		psql -d shop_test -c 'TRUNCATE orders; DROP DATABASE tmp_1'
		psql -c 'DELETE FROM users WHERE(id = 1)'
		psql -c 'BEGIN; DROP TABLE users; ROLLBACK'
		psql -c BEGIN -c 'TRUNCATE users' -c ROLLBACK
		psql -c 'CREATE TEMP TABLE a(x int); DROP TABLE a'
		aws s3 rm s3://shop-test --recursive --exclude 'keep/*'
		aws dynamodb delete-table --table-name users-test --region eu-west-1
		kubectl delete ns --wait test
		kubectl -n test delete pvc data-0
		terraform destroy -var-file=test.tfvars
		psql -c 'DROP DATABASE IF EXISTS "shop-test2"'
		psql -d shop_test -c 'TRUNCATE orders'
		RAILS_ENV=test bundle exec rails db:drop
		docker exec web sh -c 'export RAILS_ENV=test; rails db:create && rails db:drop'
		docker exec web sh -c 'DATABASE_URL=$TEST_URL prisma migrate reset'
		RAILS_ENV=test DATABASE_URL=postgres://me@db:5432 rails db:drop
		npx dotenv -e .env.test -- prisma migrate reset
		npx cross-env NODE_ENV=test sequelize db:drop
		npx sequelize-cli db:drop --env test
		mongosh shop_test --quiet --eval 'db.dropDatabase()'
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

func TestATestsEnvironmentCountsOnlyIfItMayLeadToOtherData(t *testing.T) {
	for _, c := range []struct{ line, settings string }{
		{"NODE_ENV=test npx prisma migrate reset", "touch .env.test"},
		{"php artisan migrate:fresh --env=testing", "touch .env.testing"},
		{"DATABASE_URL=postgres://db/shop RAILS_ENV=test rails db:drop", "mkdir config; echo url: >config/database.yml"},
	} {
		const setup = "git init -q work; cd work; printf 'DATABASE_URL=postgres://db/shop\\nDB_DATABASE=shop\\n' >.env; "
		scratch.Equal(t, c.line, packsRefuse(scratch.New(t, setup), "", c.line), true)
		scratch.Equal(t, c.line+" after "+c.settings, packsRefuse(scratch.New(t, setup+c.settings), "", c.line), false)
	}
}
