local helpers = require("tests.helpers")

test("each match is fresh", function(t)
  t:equal({ match.tick, #match:players(), state.boosts }, { 0, 0, 0 })
  state.boosts = 5
end)

test("whatever the one before did", function(t) t:equal(state.boosts, 0) end)

test("people and bots come and go", function(t)
  local first, second = helpers.pair(t)
  local bot = t:bot("Tin")
  t:equal({ first.name, second.name, bot.name }, { "Player 1", "Player 2", "Tin" })
  t:ok(bot.is_bot)
  t:fails(function() t:join() end, "full")
  t:fails(function() t:input(bot, {}) end, "is a bot")
  t:leave(first)
  t:ok(not first.data.ship.alive)
  t:equal(match:players(), { second, bot })
end)

test("input holds until it changes", function(t)
  local ann = t:join()
  t:input(ann, { move = { 1, 0 }, boost = true })
  t:point(ann, 30, 40)
  t:tick(5)
  t:equal({ ann.input.move, ann.pointer, state.boosts }, { { 1, 0 }, { 30, 40 }, 1 })
  t:press(ann, "boost")
  t:press(ann, "boost")
  t:tick()
  t:equal({ state.boosts, ann.input.boost, ann.input.move.x }, { 3, false, 1 })
  t:disconnect(ann)
  t:tick()
  t:equal({ ann.connected, ann.input.move.x }, { false, 0 })
  t:reconnect(ann)
  t:ok(ann.connected)
end)

test("taps reach handlers", function(t)
  local ann = t:join()
  t:tap(ann, state.bell, 3, 4)
  t:equal(state.rung, { by = ann, x = 3 })
end)

test("time passes when asked", function(t)
  t.wait(0.1 + 0.2)
  t:equal(match.tick, 18)
  t:equal(t:wait_until(function() return match.tick == 30 and "now" end), "now")
  t:near(match.time, 0.5)
  local seen = 0
  for _ in pairs({ a = 1, b = 2, c = 3 }) do
    t:tick()
    seen = seen + 1
  end
  t:equal(seen, 3)
  t:ok(not t:finished())
  match:finish()
  t:ok(t:finished())
end)

test("handlers and modules are at hand", function(t)
  local ann = t:join()
  game.collect(ann.data.ship, scene:add {})
  t:equal(ann.data.score, require("prices").coin)
end)

test("an error in the rules can be expected", function(t)
  state.cursed = true
  t:fails(t.tick, "cursed")
end)
