-- A hopper is a body with a platformer drive, which does all the running, jumping and riding.
-- Its origin is between its feet. Hoppers pass through each other, so nobody can block the way.

local effects = require "effects"
local hud = require "hud"

local COLORS = { "#ffffff", "#ffb55e", "#8fd0ff", "#ff9fcb", "#ffec70", "#c3a4ff" }
local SEAT_SPACING = 40
local DRIVE = {
  kind = "platformer", jump = "jump", speed = 270, jump_height = 118, air_acceleration = 1900,
}

local POSES = {
  stand = action.animate({ "hopper_stand" }, 0.1),
  rise = action.animate({ "hopper_rise" }, 0.1),
  fall = action.animate({ "hopper_fall" }, 0.1),
  run = action.forever(
    action.animate({ "hopper_run1", "hopper_run2", "hopper_run3", "hopper_run4" }, 0.08)
  ),
}

local hoppers = {}

---@param player Player
function hoppers.take_seat(player)
  local taken = {}
  for _, other in ipairs(match:players()) do
    if other.data.seat then taken[other.data.seat] = true end
  end
  local seat = 1
  while taken[seat] do
    seat = seat + 1
  end
  player.data.seat, player.data.color = seat, COLORS[seat]
end

---@param player Player
function hoppers.add(player)
  local seat, color = player.data.seat, player.data.color
  local x, y = state.start.x + (#COLORS - seat) * SEAT_SPACING, state.start.y
  local hopper = scene:add {
    name = "hopper", x = x, y = y, z = 2, data = { player = player, pose = "stand" },
    body = {
      rect = { 24, 40 }, center = { 0, 20 }, category = "hopper", collides = { "ground", "crate" },
      contacts = {
        carrot = "eat_carrot", checkpoint = "reach_checkpoint", flag = "reach_flag",
        water = "sink_hopper",
      },
    },
  }
  hopper.data.figure = hopper:add {
    texture = "hopper_stand", anchor = { 0.5, 0.02 }, color = color, color_blend = 1,
  }
  hud.label_hopper(player, hopper)
  player.data.hopper, player.data.checkpoint = hopper, { x = x, y = y }
  player:drive(hopper, DRIVE)
  player:follow(hopper, { offset = { 110, 60 }, smoothing = 0.2 })
end

---@param player Player
---@return string
local function choose_pose(player)
  if not player.grounded then return player.data.hopper.body.vy > 0 and "rise" or "fall" end
  return math.abs(player.input.move.x) > 0.1 and "run" or "stand"
end

---@param player Player
function hoppers.animate(player)
  local hopper, heading = player.data.hopper, player.input.move.x
  local figure, before, pose = hopper.data.figure, hopper.data.pose, choose_pose(player)
  if heading ~= 0 then figure.flip_x = heading < 0 end
  if pose == before then return end

  hopper.data.pose = pose
  figure:run(POSES[pose], { key = "pose" })
  if pose == "rise" and player.input.jump then hopper:play("hop", { volume = 0.4 }) end
  if before == "fall" and player.grounded then effects.dust(hopper) end
end

---@param hopper Node
---@param checkpoint Node
function hoppers.reach_checkpoint(hopper, checkpoint)
  local player = hopper.data.player
  if checkpoint.x <= player.data.checkpoint.x then return end
  player.data.checkpoint = { x = checkpoint.x, y = checkpoint.y }
  player:play("checkpoint")
  checkpoint:add {
    texture = "checkpoint", anchor = checkpoint.anchor, color = "#7be04a", color_blend = 1,
    visible_to = { player },
  }
end

---@param hopper Node
function hoppers.sink(hopper)
  local checkpoint = hopper.data.player.data.checkpoint
  effects.splash(hopper)
  hopper:teleport(checkpoint.x, checkpoint.y + 60)
  hopper.body.vx, hopper.body.vy = 0, 0
end

return hoppers
