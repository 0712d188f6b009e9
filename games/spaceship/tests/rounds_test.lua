local function drop_coin_on(ship)
  scene:add { x = ship.x, y = ship.y, body = { circle = 19, dynamic = false, category = "coin" } }
end

test("a coin scores once", function(t)
  local ann = t:join("Ann")
  drop_coin_on(ann.data.ship)
  t:wait(1)
  t:equal(ann.data.score, 1)
end)

test("the tenth coin wins, and the next round starts from nothing", function(t)
  local ann = t:join("Ann")
  ann.data.score = 9
  drop_coin_on(ann.data.ship)
  t:wait_until(function() return state.round_over end, 1)
  t:equal(ann.data.wins, 1)
  t:wait_until(function() return state.round == 2 end)
  t:equal(ann.data.score, 0)
end)

test("a newcomer gets the seat of a player who has left", function(t)
  local ann = t:join("Ann")
  t:join("Ben")
  local seat, ship = ann.data.seat, ann.data.ship
  t:leave(ann)
  t:ok(not ship.alive)
  t:equal(t:join("Cy").data.seat, seat)
end)

test("bots finish a round", function(t)
  local one, other = t:bot(), t:bot()
  t:wait_until(function() return state.round == 2 end, 60)
  t:equal(one.data.wins + other.data.wins, 1)
end)

test("a win takes its place among the fastest, which show until the next round", function(t)
  t:high_scores("fastest_win", { { name = "Slow", score = 50 }, { name = "Quick", score = 1 } })
  local ann = t:join("Ann")
  t:wait(2)
  t:equal(scene.hud:find("records"), nil)
  ann.data.score = 9
  drop_coin_on(ann.data.ship)
  t:wait(1)
  t:equal(scene.hud:find("records"):find_all("holder")[2].text, "2. Ann")
  t:wait_until(function() return state.round == 2 end)
  t:equal(scene.hud:find("records"), nil)
end)
