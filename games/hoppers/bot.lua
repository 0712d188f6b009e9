-- Bots know nothing of the map. They run to the right and feel their way with rays, so they can
-- play a course that you have changed.

local SOLID = { category = { "ground", "crate" } }
local GROUND = { category = "ground" }
local CRATES = { category = "crate" }
local CARROTS = { category = "carrot" }
local STEP, LEAP = 26, 135 -- How far ahead they look for footing, on foot and for a jump.
local DEEPEST_DROP = 260
local REACH = 112 -- The highest step that they try to jump onto.
local PATIENCE = 1 -- Seconds at a wall before they go back for a crate.

---@class Plan
---@field pace number How hard it pushes the stick. Some bots are quicker than others.
---@field best_x number The furthest that it has been since it last turned back.
---@field best_time number When that was.
---@field retreat_until number

local bot = {}

---@param hopper Node
---@param ahead number
---@return boolean
local function has_footing(hopper, ahead)
  local x = hopper.x + ahead
  return scene:ray(x, hopper.y + 30, x, hopper.y - DEEPEST_DROP, SOLID) ~= nil
end

---Slopes are no walls, and nor are crates, which are for pushing.
---@param hopper Node
---@return boolean
local function faces_wall(hopper)
  local _, hit = scene:ray(hopper.x, hopper.y + 30, hopper.x + 40, hopper.y + 30, GROUND)
  return hit ~= nil and hit.normal_x < -0.9
end

---Whether a jump would reach the top of the wall ahead, or a ledge or a lift overhead.
---@param hopper Node
---@return boolean
local function can_climb(hopper)
  local x, top = hopper.x, hopper.y + REACH
  if not scene:ray(x, top, x + 40, top, GROUND) then return true end
  return scene:ray(x, top, x, hopper.y + 5, SOLID) ~= nil
end

---@param hopper Node
---@return boolean
local function sees_carrot_above(hopper)
  local carrot = scene:near(hopper.x + 60, hopper.y + 115, 20, CARROTS)[1]
  return carrot ~= nil and not carrot.data.eaten_by[hopper.data.player]
end

---@param hopper Node
---@param plan Plan
---@return number heading
---@return boolean jump
local function decide_on_ground(hopper, plan)
  if not has_footing(hopper, STEP) then
    local can_leap = has_footing(hopper, LEAP)
    return can_leap and 1 or 0, can_leap
  end
  local stalled_for = match.time - plan.best_time
  if faces_wall(hopper) then
    if can_climb(hopper) then return plan.pace, true end
    if stalled_for > PATIENCE and scene:near(hopper.x, hopper.y, 400, CRATES)[1] then
      plan.retreat_until = match.time + 1 + math.random()
    end
    return plan.pace, false
  end
  local blocked = stalled_for > 0.3 and math.abs(hopper.body.vx) < 20
  local tempted = sees_carrot_above(hopper) and has_footing(hopper, LEAP)
  return plan.pace, blocked or tempted
end

---Drops onto what is below, rather than overshooting it.
---@param hopper Node
---@return number heading
local function decide_in_air(hopper)
  local overshooting = hopper.body.vy < 0 and has_footing(hopper, 0) and not has_footing(hopper, 50)
  return overshooting and 0 or 1
end

---@param player Player
---@return number heading
---@return boolean jump
local function decide(player)
  local hopper, plan = player.data.hopper, player.data.plan
  if state.phase == "countdown" then return 0, false end
  if player.data.place then
    return hopper.x < state.flag.x + 240 - 36 * player.data.place and 0.6 or 0, true
  end
  if match.time < plan.retreat_until then return -1, true end
  if player.grounded then return decide_on_ground(hopper, plan) end
  return decide_in_air(hopper), false
end

---@param player Player
function bot.play(player)
  local hopper = player.data.hopper
  player.data.plan = player.data.plan
    or { pace = 0.65 + 0.3 * math.random(), best_x = 0, best_time = 0, retreat_until = 0 }
  local plan = player.data.plan
  local heading, jump = decide(player)
  local set_back = heading <= 0 or hopper.x < plan.best_x - LEAP
  if set_back or hopper.x > plan.best_x + 1 then
    plan.best_x, plan.best_time = hopper.x, match.time
  end

  player.input.move = { heading, 0 }
  -- A jump takes a fresh press, and is highest if the button is held all the way up.
  if player.grounded then
    player.input.jump = jump and not player.input.jump
  else
    player.input.jump = player.input.jump and hopper.body.vy > 0
  end
end

return bot
