local function wait_for(t, phase, seconds)
  t:wait_until(function() return state.phase == phase end, seconds)
end

local function visit(t, player, node)
  player.data.hopper:teleport(node.x, node.y)
  t:tick(2)
end

test("the gate holds everyone until the start", function(t)
  local ann = t:join("Ann")
  t:input(ann, { move = { 1, 0 } })
  t:wait(2)
  local gate_x = state.gate.x
  t:ok(ann.data.hopper.x < gate_x)
  t:wait(2)
  t:ok(ann.data.hopper.x > gate_x)
end)

test("a carrot feeds each hopper once", function(t)
  local ann, bob = t:join("Ann"), t:join("Bob")
  wait_for(t, "race")
  local carrot = scene:find("carrot")
  visit(t, ann, carrot)
  visit(t, bob, carrot)
  visit(t, ann, scene:find("checkpoint"))
  visit(t, ann, carrot)
  t:equal({ ann.data.score, bob.data.score }, { 1, 1 })
end)

test("the flag pays by place, once, and the most points win", function(t)
  local ann, bob = t:join("Ann"), t:join("Bob")
  wait_for(t, "race")
  visit(t, ann, state.flag)
  visit(t, ann, scene:find("carrot"))
  visit(t, ann, state.flag)
  bob.data.score = 6
  visit(t, bob, state.flag)
  wait_for(t, "results", 2)
  t:equal({ ann.data.score, bob.data.score }, { 15, 16 })
  t:equal({ ann.data.wins, bob.data.wins }, { 0, 1 })
end)

test("the others have 25 seconds once someone is home", function(t)
  local ann = t:join("Ann")
  t:join("Bob")
  wait_for(t, "race")
  visit(t, ann, state.flag)
  t:wait(23)
  t:equal(state.phase, "race")
  wait_for(t, "results", 2)
end)

test("nobody wins a round in which nobody scores", function(t)
  local ann = t:join("Ann")
  wait_for(t, "results", 95)
  t:equal(ann.data.wins, 0)
  t:equal(scene.hud:find("headline").text, "Time is up!")
end)

test("a newcomer takes the seat of one who left", function(t)
  local ann = t:join("Ann")
  t:join("Bob")
  wait_for(t, "race")
  t:leave(ann)
  t:equal(t:join("Cy").data.seat, 1)
  t:equal(#scene:find_all("hopper"), 2)
end)

test("bots reach the flag, and a rematch follows", function(t)
  local bots = { t:bot(), t:bot(), t:bot(), t:bot() }
  wait_for(t, "results", 60)
  for _, bot in ipairs(bots) do
    t:ok(bot.data.place, "stopped at " .. bot.data.hopper.x)
  end
  wait_for(t, "countdown")
  t:equal(state.round, 2)
  t:equal(bots[1].data.score, 0)
end)
