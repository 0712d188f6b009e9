local combat = require "combat"
local helpers = require "tests.helpers"

local function reaches(t, name, seconds)
  t:wait_until(function() return match.scene == name end, seconds)
end

test("the title waits for a player, who can start at once", function(t)
  t:wait(20)
  t:equal(match.scene, "title_screen")
  t:press(t:join("Ann"), "attack")
  t:equal(match.scene, "level")
end)

test("a fallen hero rises while another stands", function(t)
  local ann, bob = helpers.enter(t, 1, "Ann", "Bob")
  helpers.go_outside(ann, bob)
  local hero = ann.data.hero
  combat.hurt(hero, 100)
  t:input(ann, { move = { 1, 0 }, attack = true })
  t:wait(5)
  t:equal({ hero.data.health, hero.x, #scene:find_all("hammer") }, { 0, -3000, 0 })
  t:wait(1.5)
  t:equal(hero.data.health, 50)
  t:ok(hero.x > -3000)
end)

test("the round is lost when all have fallen, and the level is tried again", function(t)
  local ann = helpers.enter(t, 2, "Ann")
  ann.data.score = 70
  combat.hurt(ann.data.hero, 100)
  reaches(t, "ending_screen", 4)
  t:equal(state.outcome, "lost")
  reaches(t, "level", 10)
  t:equal({ state.round, state.level.number, ann.data.score }, { 2, 2, 0 })
  t:equal(ann.data.hero.data.health, 100)
end)

test("the round is lost when the last one standing leaves", function(t)
  local ann, bob = helpers.enter(t, 1, "Ann", "Bob")
  combat.hurt(ann.data.hero, 100)
  t:leave(bob)
  t:equal(state.outcome, "lost")
end)

test("a newcomer takes the free seat in the middle of a level", function(t)
  local ann = helpers.enter(t, 1, "Ann", "Bob")
  t:leave(ann)
  local cat = t:join("Cat")
  t:equal({ cat.data.seat, cat.data.class, cat.data.hero.alive }, { 1, "warrior", true })
end)

test("the king wakes when the last cave falls, and his death wins", function(t)
  helpers.enter(t, 2, "Ann")
  t:equal(scene:find("boss"), nil)
  helpers.destroy_caves()
  local king = scene:find("boss")
  combat.hurt(king, king.data.health)
  reaches(t, "ending_screen", 4)
  t:equal(state.outcome, "won")
end)

test("four bots win the game, and begin another", function(t)
  for _ = 1, 4 do
    t:bot()
  end
  reaches(t, "ending_screen", 200)
  t:equal(state.outcome, "won")
  reaches(t, "level", 10)
  t:equal(state.round, 2)
end)

test("a bot alone finds its way to the second level", function(t)
  t:bot()
  t:wait_until(function() return match.scene == "level" and state.level.number == 2 end, 200)
end)
