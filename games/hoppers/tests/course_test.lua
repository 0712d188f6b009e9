local TILE = 48

local function racer_at(t, x, y)
  local player = t:join("Ann")
  t:wait_until(function() return state.phase == "race" end)
  player.data.hopper:teleport(x, y)
  t:wait(0.3)
  return player, player.data.hopper
end

local function jump(t, player, heading)
  t:input(player, { move = { heading, 0 }, jump = true })
  t:wait(0.8)
  t:input(player, {})
  t:tick()
end

test("a hopper walks up a slope, and stands still on it", function(t)
  local ann, hopper = racer_at(t, 8 * TILE, 3 * TILE)
  t:input(ann, { move = { 1, 0 } })
  t:wait_until(function() return hopper.y > 4 * TILE end, 1)
  t:input(ann, {})
  t:wait(0.3)
  local y = hopper.y
  t:wait(1)
  t:near(hopper.y, y, 0.5)
  t:ok(y < 5 * TILE - 1)
end)

test("a ledge lets a hopper up through it, and down again", function(t)
  local ann, hopper = racer_at(t, 62 * TILE, 4 * TILE)
  jump(t, ann, 0)
  t:near(hopper.y, 6 * TILE, 1)
  t:input(ann, { move = { 0, -1 }, jump = true })
  t:wait(0.8)
  t:near(hopper.y, 4 * TILE, 1)
end)

test("the ferry carries a hopper over the water", function(t)
  local ann, hopper = racer_at(t, 48 * TILE, 4 * TILE)
  local ferry = scene:find("platform")
  t:wait_until(function() return ferry.x < 51.5 * TILE end)
  hopper:teleport(ferry.x, ferry.y + 12)
  t:wait_until(function() return hopper.x > 56 * TILE end)
  t:equal(ann.ground, ferry)
end)

test("the cliff is too high without a crate", function(t)
  local ann, hopper = racer_at(t, 28.5 * TILE, 4 * TILE)
  jump(t, ann, 1)
  t:near(hopper.y, 4 * TILE, 1)

  hopper:teleport(23 * TILE, 4 * TILE)
  t:input(ann, { move = { 1, 0 } })
  t:wait(3)
  for _ = 1, 3 do
    if hopper.x < 29 * TILE then jump(t, ann, 1) end
  end
  t:ok(hopper.x > 29 * TILE)
end)

test("the bridge gives under a hopper, and holds", function(t)
  local ann, hopper = racer_at(t, 31 * TILE, 7 * TILE)
  local plank = scene:find_all("plank")[3]
  local unloaded = plank.y
  hopper:teleport(plank.x, plank.y + 12)
  t:wait(2)
  t:equal(ann.ground.name, "plank")
  t:ok(plank.y < unloaded - 1 and plank.y > unloaded - 30)
end)

test("a fall into the water leads back to the last checkpoint", function(t)
  local ann, hopper = racer_at(t, 47.2 * TILE, 4.5 * TILE)
  t:input(ann, { move = { 1, 0 } })
  t:wait(0.3)
  t:input(ann, {})
  hopper:teleport(54 * TILE, 2.5 * TILE)
  t:wait(1)
  t:near(hopper.x, 47.6 * TILE, 1)
end)

test("a crate that sinks comes back", function(t)
  local crate = t:wait_until(function() return scene:find("crate") end)
  crate:teleport(19 * TILE, 4 * TILE)
  t:wait(2)
  t:near(crate.x, crate.data.home_x, 2)
  t:near(crate.y, crate.data.home_y, 2)
end)
