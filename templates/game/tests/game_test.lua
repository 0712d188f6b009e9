-- `juggler-server test .` runs these. Each gets a match of its own.
test("the stick moves a hero", function(t)
  local hero = t:join("Ann").data.hero
  local x = hero.x
  t:input(hero.data.player, { move = { 1, 0 } })
  t:wait(0.5)
  t:ok(hero.x > x + 20)
end)

test("touching a gem scores a point", function(t)
  local ann = t:join("Ann")
  local gem = t:wait_until(function() return scene:find("gem") end)
  ann.data.hero:teleport(gem.x, gem.y)
  t:wait_until(function() return not gem.alive end)
  t:equal(ann.data.score, 1)
end)
