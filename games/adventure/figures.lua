-- The animated picture of a hero or a monster. It is a child of the actor, whose place is its feet.

local SCALE = 1.1
local FEET = { 0.5, 0.25 }
local SECONDS_A_FRAME = { idle = 0.18, walk = 0.07, attack = 0.06, hit = 0.08, death = 0.1 }
local WALKING_SPEED = 20

---@type table<string, table<string, Action>>
local POSES = {}
for _, who in ipairs { "warrior", "archer", "goblin", "boss" } do
  POSES[who] = {}
  for pose, seconds in pairs(SECONDS_A_FRAME) do
    POSES[who][pose] = action.animate(atlas.names(who, who .. "_" .. pose), seconds)
  end
end

local FLASH = action.sequence {
  action.colorize("#ff5040", 0.7, 0.03),
  action.colorize("#ff5040", 0, 0.15),
}

local figures = {}

---Gives an actor its figure, in place of any that it had.
---@param actor Node
---@param who "warrior"|"archer"|"goblin"|"boss"
function figures.dress(actor, who)
  if actor.data.figure then actor.data.figure:remove() end
  actor.data.figure = actor:add {
    texture = who .. "_idle1", anchor = FEET, scale = SCALE, data = { who = who, busy_until = 0 },
  }
  figures.update(actor)
end

---Turns the figure to the side that `dx` points to.
---@param actor Node
---@param dx number
function figures.face(actor, dx) actor.data.figure.flip_x = dx < 0 end

---Plays a pose once. The figure stays on the last frame of its death.
---@param actor Node
---@param pose "attack"|"hit"|"death"
function figures.play(actor, pose)
  local figure = actor.data.figure
  local animation = POSES[figure.data.who][pose]
  figure:run(animation, { key = "pose" })
  figure.data.pose = pose
  figure.data.busy_until = pose == "death" and math.huge or match.time + animation.seconds
end

---@param actor Node
function figures.flash(actor) actor.data.figure:run(FLASH, { key = "flash" }) end

---Has the figure stand or walk as its body does, in front of those who are further up the screen.
---@param actor Node
function figures.update(actor)
  -- In steps, so that players are not sent a new depth on every tick.
  actor.z = 10 - (actor.y // 12) / 16

  local figure, body = actor.data.figure, actor.body
  if match.time < figure.data.busy_until then return end
  if math.abs(body.vx) > WALKING_SPEED then figures.face(actor, body.vx) end
  local pose = math.abs(body.vx) + math.abs(body.vy) > WALKING_SPEED and "walk" or "idle"
  if pose ~= figure.data.pose then
    figure.data.pose = pose
    figure:run(action.forever(POSES[figure.data.who][pose]), { key = "pose" })
  end
end

return figures
