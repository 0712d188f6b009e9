-- Blast doors drop with a bounce, stay shut for a while, and are winched up again. A hero who steps
-- on a switch stops its door wherever it is: halfway, to let the party duck under, or shut, to keep
-- goblins out. A switch lets go by itself, so nobody is ever locked in.

local SIZE = 96 -- Of the doorway, each way.
local RAISED = 10 -- How much of an open door still shows.
local BARS_AT = 0.68 * SIZE -- Nobody fits under a door that has come down this far.
local DROP_SECONDS = 4
local FIRST_BOUNCE = DROP_SECONDS / 2.75 -- When "out_bounce" first reaches its end.
local CLEARANCE = 24 -- How far from the doorway those who are caught in it are thrown.

local CYCLE = action.forever(action.sequence {
  action.wait(3),
  action.group {
    action.tween({ height = SIZE }, DROP_SECONDS, { ease = "out_bounce" }),
    action.sequence { action.wait(FIRST_BOUNCE), action.call("land_door") },
  },
  action.wait(0.5),
  action.tween({ height = RAISED }, 1.5, { ease = "in_out" }),
})

local doors = { SIZE = SIZE, HOLD_SECONDS = 6 }

local HOLD = action.sequence { action.wait(doors.HOLD_SECONDS), action.call("release_door") }

---@param place MapObject
---@return Node
local function add_door(place)
  local door = scene:add { name = "door", x = place.x, y = place.y, z = 11 }
  local slab = door:add {
    texture = "door", y = SIZE / 2, anchor = { 0.5, 1 }, width = SIZE, height = RAISED,
  }
  door:add { texture = "door_frame", y = -SIZE / 2, anchor = { 0.5, 0 } }
  door.data.slab, door.data.switches = slab, {}
  slab:run(CYCLE)
  return door
end

---@param place MapObject
---@param door Node
local function add_switch(place, door)
  local switch = scene:add {
    name = "switch", texture = "switch_off", x = place.x, y = place.y, z = -40,
    data = { door = door },
    body = {
      circle = 16, dynamic = false, category = "switch", collides = {},
      contacts = { hero = "press_switch" },
    },
  }
  switch:add { text = "Stop door", y = -32, font_size = 12, bold = true, outline = 2 }
  table.insert(door.data.switches, switch)
end

---@param map Node
function doors.build(map)
  local by_id = {}
  for _, place in ipairs(map:objects("door")) do
    by_id[place.id] = add_door(place)
  end
  for _, place in ipairs(map:objects("switch")) do
    local door = by_id[place.properties.door]
    assert(door, "switch " .. place.id .. " has no door: set its property `door` in Tiled")
    add_switch(place, door)
  end
  match:every(0.1, "bar_doorways", by_id)
end

---Throws whoever is under a door out on their nearer side, and makes the doorway a wall.
---@param door Node
local function bar(door)
  local left, bottom = door.x - SIZE / 2, door.y - SIZE / 2
  local actors = scene:within(left, bottom, SIZE, SIZE, { category = { "hero", "goblin" } })
  for _, actor in ipairs(actors) do
    local side = actor.y > door.y and 1 or -1
    actor.y = door.y + side * math.max(SIZE / 2 + CLEARANCE, math.abs(actor.y - door.y))
  end
  door.body = { rect = { SIZE, SIZE }, dynamic = false, category = "wall", friction = 0 }
end

---@param all table<integer, Node>
function game.bar_doorways(all)
  for _, door in pairs(all) do
    local is_low = door.data.slab.height > BARS_AT
    if is_low and not door.body then bar(door) end
    if door.body and not is_low then door.body = nil end
  end
end

---@param slab Node
function game.land_door(slab)
  slab.parent:burst { file = "dust", y = -SIZE / 2 }
  slab:play("door", { volume = 0.7 })
end

---@param door Node
---@param held boolean
local function hold(door, held)
  door.data.slab.paused = held
  for _, switch in ipairs(door.data.switches) do
    switch.texture = held and "switch_on" or "switch_off"
  end
end

---@param switch Node
function game.press_switch(switch)
  local door = switch.data.door
  if door.data.slab.paused then return end
  hold(door, true)
  door:run(HOLD)
  switch:play("switch")
end

---@param door Node
function game.release_door(door) hold(door, false) end

return doors
