export const Logo = ({ className }: { className: string }) => <img src="/ui/icon.svg" alt="" className={className} />;
