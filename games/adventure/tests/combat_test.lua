local boss = require "boss"
local caves = require "caves"
local combat = require "combat"
local goblins = require "goblins"
local hearts = require "hearts"
local helpers = require "tests.helpers"

local function alone(t)
  local ann = helpers.enter(t, 1, "Ann")
  helpers.go_outside(ann)
  return ann, ann.data.hero
end

local function goblin_at(x, y) return goblins.add(x, y, scene:add { x = x, y = y }) end

test("a hammer aims itself, and goes through a row of goblins", function(t)
  local ann, hero = alone(t)
  local first, second = goblin_at(hero.x, hero.y + 150), goblin_at(hero.x, hero.y + 195)
  t:press(ann, "attack")
  t:wait(0.6)
  t:equal({ first.data.health, second.data.health, ann.data.score }, { 15, 15, 0 })
  t:input(ann, { attack = true })
  t:wait_until(function() return ann.data.score == 20 end, 3)
  t:wait_until(function() return not first.alive end, 3)
end)

test("a swap gives the archer, whose arrow stops at the first goblin", function(t)
  local ann, hero = alone(t)
  t:press(ann, "swap")
  local first, second = goblin_at(hero.x + 150, hero.y), goblin_at(hero.x + 195, hero.y)
  t:press(ann, "attack")
  t:wait(0.4)
  t:equal({ ann.data.class, first.data.health, second.data.health }, { "archer", 30, 45 })
end)

test("a wall hides a hero and stops a hammer", function(t)
  local ann, hero = alone(t)
  scene:add {
    x = hero.x + 80, y = hero.y, body = { rect = { 20, 900 }, dynamic = false, category = "wall" },
  }
  local goblin = goblin_at(hero.x + 180, hero.y)
  t:press(ann, "attack")
  t:wait(0.6)
  t:equal(goblin.data.health, 45)
  t:equal(goblin.data.prey, nil)
end)

test("a hammer flies over water", function(t)
  local ann, hero = alone(t)
  scene:add {
    name = "Pools", x = hero.x, y = hero.y + 80,
    body = { rect = { 900, 20 }, dynamic = false, category = "wall" },
  }
  local goblin = goblin_at(hero.x, hero.y + 180)
  t:press(ann, "attack")
  t:wait_until(function() return goblin.data.health == 15 end, 1)
end)

test("a hero stands, walks, attacks, flinches and falls", function(t)
  local ann, hero = alone(t)
  local function shows(pose)
    t:wait_until(function() return hero.data.figure.texture:find("warrior_" .. pose) end, 0.5)
  end
  shows("idle")
  t:input(ann, { move = { -1, 0 } })
  shows("walk")
  t:ok(hero.data.figure.flip_x)
  t:press(ann, "attack")
  shows("attack")
  combat.hurt(hero, 1)
  shows("hit")
  t:wait(0.5)
  combat.hurt(hero, 100)
  shows("death")
end)

test("a goblin chases a hero in sight and hurts them, and a heart heals", function(t)
  local _, hero = alone(t)
  goblin_at(hero.x + 280, hero.y)
  t:wait_until(function() return hero.data.health < 100 end, 4)
  local heart = hearts.drop(hero.x, hero.y)
  t:tick(2)
  t:equal({ hero.data.health, heart.alive }, { 100, false })
end)

test("goblins who see nobody roam near their home, as a pack with elbow room", function(t)
  alone(t)
  local home, pack = scene:add { x = -6000, y = 0 }, {}
  for i = 1, 5 do
    pack[i] = goblins.add(home.x + 30 * i, 0, home)
  end
  t:wait(8)
  local moving = 0
  for _, goblin in ipairs(pack) do
    t:ok(select(3, combat.direction(goblin, home)) < 600, "it stays near home")
    t:ok(#scene:near(goblin.x, goblin.y, 300, { category = "goblin" }) > 1, "it has company")
    if math.abs(goblin.body.vx) + math.abs(goblin.body.vy) > 10 then moving = moving + 1 end
  end
  t:ok(moving >= 3)
end)

test("caves breed up to a limit, and not once they are destroyed", function(t)
  alone(t)
  t:wait(12)
  local most = #caves.standing() * goblins.pack_size()
  t:equal(#scene:find_all("goblin"), most)
  helpers.destroy_caves()
  for _, goblin in ipairs(scene:find_all("goblin")) do
    combat.hurt(goblin, 100)
  end
  t:wait(4)
  t:equal(scene:find_all("goblin"), {})
end)

test("a missile outlasts the player who threw it", function(t)
  local ann, hero = alone(t)
  local goblin = goblin_at(hero.x + 150, hero.y)
  goblin.data.health = 1
  t:press(ann, "attack")
  t:leave(ann)
  t:wait_until(function() return goblin.data.health == 0 end, 1)
end)

test("the king's slam hurts only those who stay on its mark", function(t)
  local ann, bob = helpers.enter(t, 2, "Ann", "Bob")
  helpers.go_outside(ann, bob)
  local king = boss.wake(state.level.lair.x, state.level.lair.y)
  game.boss_winds_up(king, ann.data.hero)
  game.boss_winds_up(king, bob.data.hero)
  t:input(bob, { move = { 1, 0 } })
  t:wait(1.1)
  t:equal({ ann.data.hero.data.health, bob.data.hero.data.health }, { 70, 100 })
end)
