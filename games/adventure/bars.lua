-- Health bars. A pale trail lingers behind the bar, to show how much a blow took.

local BORDER = 2

local bars = {}

---@param parent Node
---@param fields NodeFields Where its middle is.
---@param width number
---@param height number
---@param color string
---@return Node
function bars.add(parent, fields, width, height, color)
  local bar = parent:add(fields)
  bar:add {
    shape = {
      rect = { width + 2 * BORDER, height + 2 * BORDER }, corner_radius = 3, fill = "#120c1c",
    },
  }
  local trail = bar:add {
    x = -width / 2, anchor = { 0, 0.5 }, width = width, height = height, color = "#fff2d0",
  }
  bar.data.width, bar.data.trail, bar.data.fill = width, trail, trail:clone { color = color }
  return bar
end

---@param bar Node
---@param share number From 0 to 1.
function bars.show(bar, share)
  local goal = { width = bar.data.width * math.max(share, 0) }
  bar.data.fill:run(action.tween(goal, 0.1), { key = "resize" })
  bar.data.trail:run(action.tween(goal, 0.4, { delay = 0.2 }), { key = "resize" })
end

return bars
