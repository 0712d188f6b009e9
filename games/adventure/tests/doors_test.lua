local doors = require "doors"
local helpers = require "tests.helpers"

---A hero in the first level, just below a door that has not yet begun to drop.
local function approach(t)
  local ann = helpers.enter(t, 1, "Ann")
  local hero, door = ann.data.hero, scene:find("door")
  hero.data.safe_until = 1000
  hero:teleport(door.x, door.y - doors.SIZE)
  return ann, hero, door, door.data.slab
end

local function step_on(t, hero, switch)
  hero:teleport(switch.x, switch.y)
  t:tick(2)
end

test("a door drops, bounces, shuts and opens again", function(t)
  local _, _, door, slab = approach(t)
  t:equal(door.body, nil)
  t:wait_until(function() return slab.height > doors.SIZE - 2 end)
  t:wait_until(function() return slab.height < 0.8 * doors.SIZE end, 1)
  t:ok(door.body, "nobody slips under a bounce")
  t:wait_until(function() return slab.height == doors.SIZE end, 3)
  t:wait_until(function() return not door.body end, 2)
end)

test("a shut door holds a hero back until it opens", function(t)
  local ann, hero, door = approach(t)
  t:wait_until(function() return door.body end)
  t:input(ann, { move = { 0, 1 } })
  t:wait(2)
  t:ok(hero.y < door.y - doors.SIZE / 2)
  t:wait_until(function() return hero.y > door.y + doors.SIZE end)
end)

test("a switch stops a door halfway, and a hero ducks under", function(t)
  local ann, hero, door, slab = approach(t)
  t:wait_until(function() return slab.height > 0.48 * doors.SIZE end)
  step_on(t, hero, door.data.switches[1])
  local height = slab.height
  t:near(height, doors.SIZE / 2, 4)
  t:equal(door.data.switches[2].texture, "switch_on")

  hero:teleport(door.x, door.y - doors.SIZE)
  t:input(ann, { move = { 0, 1 } })
  t:wait(1.5)
  t:equal(slab.height, height)
  t:ok(hero.y > door.y + doors.SIZE / 2)
  t:ok(scene:find_all("door")[2].body, "the other door has shut")
end)

test("a switch lets go by itself, even of a shut door", function(t)
  local _, hero, door = approach(t)
  t:wait_until(function() return door.body end)
  step_on(t, hero, door.data.switches[2])
  t:wait(doors.HOLD_SECONDS - 0.1)
  t:ok(door.data.slab.paused and door.body)
  t:wait_until(function() return not door.body end)
  t:equal(door.data.switches[2].texture, "switch_off")
end)

test("a hero under a falling door is thrown out on the nearer side", function(t)
  local _, hero, door, slab = approach(t)
  t:wait_until(function() return slab.height > doors.SIZE / 2 end)
  hero:teleport(door.x + 30, door.y + 5)
  t:wait_until(function() return door.body end)
  t:ok(hero.y > door.y + doors.SIZE / 2)
  t:near(hero.x, door.x + 30, 1)
end)
