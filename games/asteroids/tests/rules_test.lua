local debris = require "debris"
local outlines = require "outlines"
local rocks = require "rocks"
local ships = require "ships"
local weapons = require "weapons"

-- A round in play with no rocks, and one unshielded ship at (200, 300) that faces right.
local function alone(t)
  local ann = t:join("Ann")
  t:wait_until(function() return state.phase == "playing" end)
  rocks.clear()
  rocks.add(1100, 560, 1) -- With no body, it only holds off the next wave.
  local ship = ann.data.ship
  ship:teleport(200, 300)
  ship.data.safe_until = 0
  return ann, ship
end

local function still_rock(x, y, size)
  local rock = rocks.add(x, y, size)
  rocks.harden(rock, 0, 0)
  rock.body.spin = 0
  return rock
end

local function solid_rocks() return scene:near(640, 360, 2000, { category = "rock" }) end

test("thrust pushes a ship along its nose, and it coasts on", function(t)
  local ann, ship = alone(t)
  t:input(ann, { fly = { 0, 1 } })
  t:wait(0.5)
  t:input(ann, {})
  t:wait(0.5)
  t:ok(ship.body.vx > 100)
  t:near(ship.body.vy, 0)
end)

test("a turn builds up under torque", function(t)
  local ann, ship = alone(t)
  t:input(ann, { fly = { -1, 0 } })
  t:tick(2)
  local early = ship.body.spin
  t:wait(0.3)
  t:ok(early > 0 and ship.body.spin > 3 * early)
end)

test("a missile inherits the ship's velocity", function(t)
  local ann, ship = alone(t)
  ship.body.vx, ship.body.vy = 100, 200
  t:press(ann, "missile")
  local missile = scene:find("missile")
  t:near(missile.body.vx, 100 + weapons.MISSILE_SPEED, 3)
  t:near(missile.body.vy, 200, 3)
end)

test("a missile hits a rock that it would cross within a tick", function(t)
  local ann = alone(t)
  local rock = still_rock(500, 300, 1)
  t:press(ann, "missile")
  scene:find("missile").body.vx = 30000
  t:tick()
  t:ok(not rock.alive)
  t:equal(ann.data.score, 50)
end)

-- Fires as a rock has just left the line of fire, and says whether it was hit.
local function laser_hits_passed_rock(t, delay)
  local ann = alone(t)
  t:lag(ann, delay)
  local rock = still_rock(500, 300, 1)
  rock.body.vy = 130
  t:wait(0.3)
  t:press(ann, "laser")
  return not rock.alive
end

test("the laser hits a rock where a lagging player saw it", function(t)
  t:ok(laser_hits_passed_rock(t, 0.25))
end)

test("the same shot misses for a player who saw the rock go by", function(t)
  t:ok(not laser_hits_passed_rock(t, 0))
end)

test("the laser stops at the first rock, and must recharge", function(t)
  local ann = alone(t)
  local near, far = still_rock(400, 300, 1), still_rock(600, 300, 1)
  t:input(ann, { laser = true })
  t:wait(1.5)
  t:equal({ near.alive, far.alive }, { false, true })
  t:wait(1)
  t:ok(not far.alive)
end)

test("a rock is not solid in its hollows", function(t)
  local rock = still_rock(600, 300, rocks.LARGE)
  local hollows, outline = 0, rock.data.outline
  for index, before in ipairs(outline) do
    local after = outline[(index + 1) % #outline + 1]
    local x, y = 600 + (before.x + after.x) / 2, 300 + (before.y + after.y) / 2
    if #scene:at(x, y) == 0 then hollows = hollows + 1 end
  end
  t:ok(hollows >= 3)
end)

test("a rock splits into three and then six, which keep its area", function(t)
  local area = still_rock(600, 300, rocks.LARGE).body.area
  for _, count in ipairs { 3, 6 } do
    for _, rock in ipairs(solid_rocks()) do rocks.damage(rock, 3) end
    local total = 0
    for _, rock in ipairs(solid_rocks()) do total = total + rock.body.area end
    t:equal(#solid_rocks(), count)
    t:near(total / area, 1, 0.1)
  end
end)

test("every piece of any rock makes a valid body", function(t)
  local node = scene:add {}
  for _ = 1, 300 do
    for _, wedge in ipairs(outlines.split(outlines.random(76), 3)) do
      for _, piece in ipairs(outlines.split(wedge.outline, 2)) do
        node.body = { polygon = outlines.polygon(piece.outline, 1) }
        t:ok(node.body.area > 300)
      end
    end
  end
end)

test("ships push debris, and debris cannot push ships", function(t)
  local _, ship = alone(t)
  local thrown = debris.add(260, 300, "#ffffff")
  thrown.body.mass, thrown.body.vx = 100 * ship.body.mass, -300
  t:wait(0.5)
  t:ok(thrown.body.vx > -100 and thrown.x > 180, "it bounced")
  t:equal({ ship.x, ship.y, ship.rotation }, { 200, 300, 0 })

  thrown:remove()
  local lying = debris.add(250, 300, "#ffffff")
  ship.body.vx = 200
  t:wait(0.5)
  t:ok(lying.x > 260)
end)

test("a crash costs armor", function(t)
  local _, ship = alone(t)
  still_rock(320, 300, rocks.LARGE)
  ship.body.vx = 200
  t:wait(0.6)
  t:equal(ship.data.armor, ships.ARMOR - 1)
end)

test("shooting a rival down scores, and they come back shielded", function(t)
  local ann = alone(t)
  local bob = t:join("Bob")
  local victim = bob.data.ship
  victim:teleport(400, 300)
  t:input(ann, { missile = true })
  t:wait(2)
  t:equal(victim.data.armor, ships.ARMOR)
  t:wait_until(function() return not victim.alive end)
  t:equal(ann.data.score, 100)
  t:wait_until(function() return bob.data.ship.alive end, 3)
end)

test("a player may leave with a missile in flight and a ship on its way", function(t)
  local ann, ship = alone(t)
  local rock = still_rock(600, 300, 1)
  t:press(ann, "missile")
  ships.damage(ship, ships.ARMOR)
  t:leave(ann)
  t:wait(3)
  t:ok(not rock.alive and not scene:find("ship"))
end)

test("when time runs out with no score, it is a draw", function(t)
  local ann = alone(t)
  state.seconds_left = 1
  t:wait_until(function() return state.phase == "over" end, 2)
  t:equal(scene.hud:find("headline").text, "A draw")
  t:equal(ann.data.wins, 0)
end)

test("bots clear every wave, and a rematch follows", function(t)
  local bots = { t:bot(), t:bot(), t:bot(), t:bot() }
  t:wait_until(function() return state.phase == "over" end, 100)
  t:ok(state.wave == 3 and state.seconds_left > 0)
  for _, bot in ipairs(bots) do t:ok(bot.data.score > 0) end
  t:wait_until(function() return state.round == 2 end)
  for _, bot in ipairs(bots) do t:equal(bot.data.score, 0) end
  t:wait_until(function() return scene:find("rock") end)
end)
