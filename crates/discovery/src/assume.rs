pub struct Assumed;
pub fn assume() {}
